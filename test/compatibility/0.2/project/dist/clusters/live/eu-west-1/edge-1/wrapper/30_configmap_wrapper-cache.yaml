apiVersion: v1
kind: ConfigMap
metadata:
  name: wrapper-cache
  namespace: wrapper
data:
  cluster: edge-1
  label: small
  size: "2"
