apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: kas-bootstrap-container-client
  namespace: clusters-next
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true,PruneLast=true
  labels:
    app.kubernetes.io/instance: hcp-next
    app.kubernetes.io/name: kas-bootstrap
spec:
  commonName: system:kas-bootstrap-container
  issuerRef:
    kind: Issuer
    name: kas-client-ca
  secretName: kas-bootstrap-container-client
  subject:
    organizations:
      - kubernetes
  usages:
    - digital signature
    - client auth
