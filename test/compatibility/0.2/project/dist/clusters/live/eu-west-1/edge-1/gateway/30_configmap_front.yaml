apiVersion: v1
kind: ConfigMap
metadata:
  name: front
  namespace: gateway
  labels:
    zone: eu-west-1
data:
  extra: added
  kubernetes: v1.33.5
  release: "1.10"
  widgets: "true"
