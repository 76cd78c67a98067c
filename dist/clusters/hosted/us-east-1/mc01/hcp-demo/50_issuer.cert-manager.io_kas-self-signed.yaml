apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: kas-self-signed
  namespace: clusters-demo
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
  labels:
    app.kubernetes.io/instance: hcp-demo
    app.kubernetes.io/name: kas-bootstrap
spec:
  selfSigned: {}
