apiVersion: v1
kind: ServiceAccount
metadata:
  name: kube-applier
  namespace: kube-applier
  labels:
    app.kubernetes.io/instance: kube-applier
    app.kubernetes.io/name: kube-applier
automountServiceAccountToken: true
