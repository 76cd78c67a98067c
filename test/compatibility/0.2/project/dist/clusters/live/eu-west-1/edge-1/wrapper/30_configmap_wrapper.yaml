apiVersion: v1
kind: ConfigMap
metadata:
  name: wrapper
  namespace: wrapper
data:
  kubernetes: v1.33.5
  release: wrapped
  widgets: "true"
