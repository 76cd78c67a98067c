# The image of the operator and the compactor.
image:
  # The repository, with its registry.
  # repository: (required)
  # The image's tag. A tag or a digest is required.
  # tag:
  # The image's digest. With a tag too, the digest decides what runs.
  # digest:
  # When the node pulls the image.
  pullPolicy: IfNotPresent
  # What the image was built from. It becomes an annotation on the pods.
  # source:
    # The source commit.
    # commit: (required)
    # The commit's date.
    # date:
# The number of shards. Each has one pod and, with sqs messaging, one status queue. More than 10 need poll.
replicaCount: 2
# The tables' region. Derived from the name of the region's file.
# awsRegion: (required)
# The DNS domain under which hosted clusters are named.
# baseDomain: (required)
# Derived from aws.messaging. It becomes an annotation, by which diff sees that the image must change.
# messaging:
# A pod's queue URL without its ordinal. Derived when aws.messaging is sqs. Only operator builds with SQS support accept the flag that this adds.
sqsQueueUrlPrefix: ""
dynamodb:
  # How often to poll the index. Only builds for aws.messaging: poll accept the flag that this adds.
  pollInterval: ""
  # How often to read the whole table. Only builds for aws.messaging: poll accept the flag that this adds.
  relistInterval: ""
  # How far back a poll may look. Only builds for aws.messaging: poll accept the flag that this adds.
  maxLookback: ""
postgres:
  # The Secret that holds the connection string. It is created elsewhere.
  secretName: postgres-dsn
  # The connection string's key in that Secret.
  secretKey: dsn
serviceAccount:
  # False uses a ServiceAccount that is created elsewhere.
  create: true
  # The ServiceAccount that the Pod Identity association names.
  name: hyperfleet-operator
  # Annotations for the ServiceAccount.
  # annotations:
# The container's requests and limits.
resources:
  limits:
    cpu: 500m
    memory: 256Mi
  requests:
    cpu: 100m
    memory: 128Mi
# More arguments, after the chart's own.
# extraArgs:
# More environment variables, after the chart's own.
# extraEnv:
# Labels that a node must have.
# nodeSelector:
# Taints that the pods tolerate.
# tolerations:
compactor:
  # Whether to run the database compactor.
  enabled: true
  # How often to compact.
  interval: 5m
  # How much history to keep.
  retention: 24h
  # More arguments, after the chart's own.
  # extraArgs:
  # More environment variables, after the chart's own.
  # extraEnv:
  # The container's requests and limits.
  resources:
    limits:
      cpu: 100m
      memory: 64Mi
    requests:
      cpu: 50m
      memory: 32Mi
