apiVersion: v1
kind: ServiceAccount
metadata:
  name: hyperfleet-operator
  namespace: hyperfleet
  labels:
    app.kubernetes.io/instance: hyperfleet-operator
    app.kubernetes.io/name: hyperfleet-operator
