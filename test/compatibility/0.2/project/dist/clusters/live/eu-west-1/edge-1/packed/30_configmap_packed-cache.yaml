apiVersion: v1
kind: ConfigMap
metadata:
  name: packed-cache
  namespace: packed
data:
  cluster: edge-1
  label: small
  size: "1"
