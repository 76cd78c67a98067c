apiVersion: v1
kind: ConfigMap
metadata:
  name: regions
  namespace: regions
data:
  region: us-east-1
