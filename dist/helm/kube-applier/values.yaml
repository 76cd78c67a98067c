# Replaces the chart's name in labels and object names.
nameOverride: ""
# Replaces the chart's name in object names.
fullnameOverride: ""
kubeApplier:
  # The controller's image.
  image:
    # The registry's host.
    # registry: (required)
    # The repository within the registry.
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
  deployment:
    # One replica leads, and the others stand by.
    replicas: 1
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
    # Node and pod affinity.
    # affinity:
    # The pods' priority class.
    # priorityClassName:
    # More annotations for the pods.
    # podAnnotations:
    # More labels for the pods.
    # podLabels:
    # Secrets that hold registry credentials.
    # imagePullSecrets:
  config:
    # Where metrics are served. The container port and the Service follow it.
    metricsListenAddress: ":8081"
    # Where health is served. The container port, the probes and the Service follow it.
    healthzListenAddress: ":8083"
    # The name of the leader's Lease.
    leaderElectionId: kube-applier
    # The klog verbosity.
    logVerbosity: 4
    # Whether a panic ends the process.
    exitOnPanic: true
    # The queue that announces changed specs. Derived when aws.messaging is sqs.
    sqsQueueUrl: ""
    # Replaces the AWS endpoints, for an emulator.
    awsEndpointUrl: ""
    # How often to scan the tables in full.
    fullResyncPeriod: ""
    # How often to poll the index. Only builds for aws.messaging: poll accept the flag that this adds.
    dynamoPollInterval: ""
    # How often to read the whole table. Only builds for aws.messaging: poll accept the flag that this adds.
    dynamoRelistInterval: ""
    # How far back a poll may look. Only builds for aws.messaging: poll accept the flag that this adds.
    dynamoLookbackMax: ""
    # Derived from aws.messaging. It becomes an annotation, by which diff sees that the image must change.
    # messaging:
    # Ignored. It is accepted because existing ApplicationSets pass it.
    # snsStatusTopicArn:
  serviceAccount:
    # The ServiceAccount that the Pod Identity association names.
    name: kube-applier
  metrics:
    serviceMonitor:
      # Whether to emit a ServiceMonitor for the Prometheus operator.
      enabled: false
      # How often to scrape.
      interval: 30s
      # How long a scrape may take.
      scrapeTimeout: 10s
  rbac:
    # What the controller may apply. Leases and events are always granted.
    rules:
      - apiGroups:
          - "*"
        resources:
          - "*"
        verbs:
          - get
          - list
          - watch
          - create
          - update
          - patch
          - delete
# global:
  # The management cluster. Derived from the fleet.
  # cluster_name: (required)
  # The tables' region. Derived from the name of the region's file.
  # aws_region: (required)
  # The management cluster's account. Derived from aws.accountId.
  # aws_account_id:
  # The account that holds the tables. Derived from aws.regionalAccountId, which defaults to the regional cluster's aws.accountId unless that is a fromCluster value.
  # rc_aws_account_id: (required)
  # The environment. Derived from the fleet.
  # environment:
  # Derived from the cluster's role.
  # cluster_type:
