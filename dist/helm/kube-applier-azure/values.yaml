deployment:
  # The controller's image, with its registry.
  # imageName: (required)
  # What the image was built from. It becomes an annotation on the pods.
  # imageSource:
    # The source commit.
    # commit: (required)
    # The commit's date.
    # date:
  # One replica leads, and the others stand by.
  replicas: 2
  # The region's availability zones. With 0, pods spread over nodes only.
  zoneCount: 3
  # The pods' PriorityClass. No pod is created until the cluster has it. Empty for none.
  priorityClassName: service-lifecycle-critical
  # More arguments, after the chart's own.
  # extraArgs:
  # More environment variables, after the chart's own.
  # extraEnv:
  # The container's requests and limits.
  resources:
    requests:
      cpu: 100m
      memory: 128Mi
# The management cluster's resource id. Derived from azure.stamp.
# managementCluster: (required)
# cosmosDB:
  # The account's URL. Derived from azure.cosmos.account.
  # endpoint: (required)
  # The database. Derived from azure.cosmos.account.
  # databaseName: (required)
  # This cluster's container. Derived from azure.stamp.
  # containerName: (required)
serviceAccount:
  # The ServiceAccount that the identities' federated credentials name.
  name: kube-applier
  # The identity that reaches Cosmos DB. Derived from azure.kubeApplierIdentity.clientId.
  # workloadIdentityClientId: (required)
  # Its tenant. Derived from azure.tenantId.
  # workloadIdentityTenantId: (required)
# pullBinding:
  # Follows from the image. If set, it must agree.
  # registry:
  # Follows from the image. If set, it must agree.
  # scope:
  # The identity that pulls the image.
  # workloadIdentityClientId: (required)
  # Its tenant. Derived from azure.tenantId.
  # workloadIdentityTenantId: (required)
