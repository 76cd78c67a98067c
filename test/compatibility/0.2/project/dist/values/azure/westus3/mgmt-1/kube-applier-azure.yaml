cosmosDB:
  containerName: Manifests-MC-1
  databaseName: fleet-usw3
  endpoint: https://fleet-usw3.documents.azure.com:443/
deployment:
  imageName: registry.example.com/kube-applier@sha256:7777777777777777777777777777777777777777777777777777777777777777
  priorityClassName: service-lifecycle-critical
  replicas: 2
  resources:
    requests:
      cpu: 100m
      memory: 128Mi
  zoneCount: 3
managementCluster: /providers/microsoft.redhatopenshift/stamps/1/managementclusters/default
pullBinding:
  workloadIdentityClientId: "33333333-3333-4333-8333-333333333333"
  workloadIdentityTenantId: "22222222-2222-4222-8222-222222222222"
serviceAccount:
  name: kube-applier
  workloadIdentityClientId: "11111111-1111-4111-8111-111111111111"
  workloadIdentityTenantId: "22222222-2222-4222-8222-222222222222"
