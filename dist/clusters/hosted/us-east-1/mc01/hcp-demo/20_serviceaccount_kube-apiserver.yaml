apiVersion: v1
kind: ServiceAccount
metadata:
  name: kube-apiserver
  namespace: clusters-demo
  labels:
    app.kubernetes.io/instance: hcp-demo
    app.kubernetes.io/name: kas-bootstrap
automountServiceAccountToken: false
