apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: kas-aggregator-crt
  namespace: hosted
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
  labels:
    app.kubernetes.io/instance: hosted
    app.kubernetes.io/name: kas-bootstrap
spec:
  commonName: system:openshift-aggregator
  issuerRef:
    kind: Issuer
    name: kas-aggregator-ca
  secretName: kas-aggregator-crt
  subject:
    organizations:
      - kubernetes
  usages:
    - digital signature
    - client auth
