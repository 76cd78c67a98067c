# yaml-language-server: $schema=../config.schema.json
# Every cluster starts from this file. The repository and the image are examples.
git:
  repo: https://git.example.com/platform/fleet.git
  revision: main

# What `kubectl version` says of your servers. A layer or a cluster may say otherwise.
kubernetes:
  version: "1.34"

restartOnConfigChange: true

output:
  shareCrds: true

policy:
  images:
    allow: [registry.example.com/platform/]

apps:
  hello:
    values:
      image:
        repository: registry.example.com/platform/hello
        tag: 1.0.0
        digest: sha256:0000000000000000000000000000000000000000000000000000000000000000
      greeting: Hello from ${fleet.cluster} in ${fleet.environment}
