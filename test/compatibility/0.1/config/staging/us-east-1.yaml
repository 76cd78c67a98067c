clusters:
  one:
    apps:
      cache: {chart: {helm: cache, repo: "http://127.0.0.1:18080/charts", version: 1.2.0}}
