apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $.Values.serviceAccount.name | toJson }}
  namespace: {{ $.Release.Namespace | toJson }}
  annotations:
    azure.workload.identity/client-id: {{ $.Values.serviceAccount.workloadIdentityClientId | toJson }}
    azure.workload.identity/tenant-id: {{ $.Values.serviceAccount.workloadIdentityTenantId | toJson }}
