apiVersion: example.com/v1
kind: Widget
metadata:
  name: first
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  size: 1
