apiVersion: v1
kind: ServiceAccount
metadata:
  name: worker
  namespace: worker
  labels:
    app.kubernetes.io/instance: worker
    app.kubernetes.io/name: worker
