apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ toJson $.Values.serviceAccount.name }}
  namespace: {{ toJson $.Release.Namespace }}
  annotations:
    azure.workload.identity/client-id: {{ toJson $.Values.serviceAccount.workloadIdentityClientId }}
    azure.workload.identity/tenant-id: {{ toJson $.Values.serviceAccount.workloadIdentityTenantId }}
