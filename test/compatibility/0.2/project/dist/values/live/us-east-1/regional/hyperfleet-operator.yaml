awsRegion: us-east-1
baseDomain: us-east-1.live.example.com
compactor:
  enabled: true
  interval: 5m
  resources:
    limits:
      cpu: 100m
      memory: 64Mi
    requests:
      cpu: 50m
      memory: 32Mi
  retention: 24h
dynamodb:
  maxLookback: ""
  pollInterval: ""
  relistInterval: ""
image:
  digest: sha256:2222222222222222222222222222222222222222222222222222222222222222
  pullPolicy: IfNotPresent
  repository: registry.example.com/operator
messaging: sqs
postgres:
  secretKey: dsn
  secretName: dsn
replicaCount: 2
resources:
  limits:
    cpu: 500m
    memory: 256Mi
  requests:
    cpu: 100m
    memory: 128Mi
serviceAccount:
  name: hyperfleet-operator
  create: true
sqsQueueUrlPrefix: https://sqs.us-east-1.amazonaws.com/012345678901/regional-hyperfleet-operator-
