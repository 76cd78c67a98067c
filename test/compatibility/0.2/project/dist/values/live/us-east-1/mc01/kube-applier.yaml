fullnameOverride: ""
global:
  aws_account_id: "444455556666"
  aws_region: us-east-1
  cluster_name: mc01
  cluster_type: management-cluster
  environment: live
  rc_aws_account_id: "012345678901"
kubeApplier:
  config:
    awsEndpointUrl: ""
    dynamoLookbackMax: ""
    dynamoPollInterval: ""
    dynamoRelistInterval: ""
    exitOnPanic: true
    fullResyncPeriod: ""
    healthzListenAddress: ":8083"
    leaderElectionId: kube-applier
    logVerbosity: 4
    messaging: sqs
    metricsListenAddress: ":8081"
    sqsQueueUrl: https://sqs.us-east-1.amazonaws.com/444455556666/mc01-specs-notifications
  deployment:
    replicas: 1
    resources:
      limits:
        cpu: 500m
        memory: 256Mi
      requests:
        cpu: 100m
        memory: 128Mi
  image:
    digest: sha256:1111111111111111111111111111111111111111111111111111111111111111
    pullPolicy: IfNotPresent
    registry: registry.example.com
    repository: kube-applier
  metrics:
    serviceMonitor:
      enabled: false
      interval: 30s
      scrapeTimeout: 10s
  rbac:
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
  serviceAccount:
    name: kube-applier
nameOverride: ""
