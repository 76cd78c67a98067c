apiVersion: v1
kind: ResourceQuota
metadata:
  name: compute
  namespace: quotas
spec:
  hard:
    cpu: "2"
