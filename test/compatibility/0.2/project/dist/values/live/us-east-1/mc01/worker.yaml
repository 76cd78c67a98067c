image: registry.example.com/worker@sha256:3333333333333333333333333333333333333333333333333333333333333333
queues:
  - mail
  - billing
replicas: 2
resources:
  requests:
    cpu: 10m
    memory: 32Mi
