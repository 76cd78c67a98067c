apiVersion: v1
kind: ConfigMap
metadata:
  name: mesh
  namespace: mesh
data:
  kubernetes: v1.33.5
