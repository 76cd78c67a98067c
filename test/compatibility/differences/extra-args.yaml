reason: The built-in charts take extraArgs and extraEnv, so their versions are raised.
after: "0.2"
paths: ["helm/*/Chart.yaml", "helm/*/README.md", "helm/*/values.yaml"]
lines: '^version: |extraArgs|extraEnv|extraFlags|More (arguments|environment variables|flags)'
