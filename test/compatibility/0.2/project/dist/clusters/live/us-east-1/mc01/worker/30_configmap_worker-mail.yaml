apiVersion: v1
kind: ConfigMap
metadata:
  name: worker-mail
  namespace: worker
  labels:
    app.kubernetes.io/instance: worker
    app.kubernetes.io/name: worker
data:
  queue: mail
