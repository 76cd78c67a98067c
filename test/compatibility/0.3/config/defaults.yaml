git: {repo: "https://git.example.com/fleet.git", revision: main}
kubernetes: {version: 1.33.5}
apps:
  web: {chart: {helm: ./vendor/web}}
  web-by-helm: {chart: {helm: ./vendor/web}, argocd: {delivery: helm}}
