apiVersion: v1
kind: Namespace
metadata:
  name: kube-applier
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false
  labels:
    app.kubernetes.io/instance: kube-applier
    app.kubernetes.io/name: kube-applier
spec: {}
