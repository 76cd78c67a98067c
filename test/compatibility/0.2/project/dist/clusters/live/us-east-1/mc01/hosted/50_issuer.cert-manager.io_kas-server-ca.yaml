apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: kas-server-ca
  namespace: hosted
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
  labels:
    app.kubernetes.io/instance: hosted
    app.kubernetes.io/name: kas-bootstrap
spec:
  ca:
    secretName: kas-server-ca
