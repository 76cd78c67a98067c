apiVersion: v1
kind: ConfigMap
metadata:
  name: addon
  namespace: addon
