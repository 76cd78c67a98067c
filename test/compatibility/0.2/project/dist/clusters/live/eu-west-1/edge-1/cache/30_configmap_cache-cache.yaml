apiVersion: v1
kind: ConfigMap
metadata:
  name: cache-cache
  namespace: cache
data:
  cluster: edge-1
  label: none
  size: "3"
