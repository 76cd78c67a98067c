apiVersion: v1
kind: Namespace
metadata:
  name: kube-applier
  labels:
    app.kubernetes.io/instance: kube-applier
    app.kubernetes.io/name: kube-applier
spec: {}
