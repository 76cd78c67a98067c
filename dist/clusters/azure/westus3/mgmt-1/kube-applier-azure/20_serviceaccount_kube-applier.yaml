apiVersion: v1
kind: ServiceAccount
metadata:
  name: kube-applier
  namespace: kube-applier
  annotations:
    azure.workload.identity/client-id: "11111111-1111-4111-8111-111111111111"
    azure.workload.identity/tenant-id: "22222222-2222-4222-8222-222222222222"
