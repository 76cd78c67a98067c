apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: kas-aggregator-crt
  namespace: clusters-next
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true,PruneLast=true
  labels:
    app.kubernetes.io/instance: hcp-next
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
