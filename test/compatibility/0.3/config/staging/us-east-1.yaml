clusters:
  one:
    apps:
      cache: {chart: {helm: cache, repo: "http://127.0.0.1:18080/charts", version: 1.2.0}}
      addon: {chart: {git: "https://git.example.com/addons.git", revision: "34d22991d25e9deea6252acc95df0e12fb4aaa38", path: base}}
      regions: {}
      queues: {}
      web: {suppress: {nested-dependency: It has none.}}
