apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: system-admin-client
  namespace: clusters-next
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true,PruneLast=true
  labels:
    app.kubernetes.io/instance: hcp-next
    app.kubernetes.io/name: kas-bootstrap
spec:
  commonName: system:admin
  issuerRef:
    kind: Issuer
    name: kas-client-ca
  secretName: system-admin-client
  subject:
    organizations:
      - system:masters
  usages:
    - digital signature
    - client auth
