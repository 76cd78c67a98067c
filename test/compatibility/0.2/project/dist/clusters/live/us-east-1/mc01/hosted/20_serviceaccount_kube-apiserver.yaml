apiVersion: v1
kind: ServiceAccount
metadata:
  name: kube-apiserver
  namespace: hosted
  labels:
    app.kubernetes.io/instance: hosted
    app.kubernetes.io/name: kas-bootstrap
automountServiceAccountToken: false
