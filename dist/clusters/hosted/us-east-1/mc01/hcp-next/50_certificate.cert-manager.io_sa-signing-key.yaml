apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: sa-signing-key
  namespace: clusters-next
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true,PruneLast=true
  labels:
    app.kubernetes.io/instance: hcp-next
    app.kubernetes.io/name: kas-bootstrap
spec:
  commonName: service-account-signer
  duration: 87600h0m0s
  issuerRef:
    kind: Issuer
    name: kas-self-signed
  privateKey:
    algorithm: RSA
    rotationPolicy: Never
    size: 2048
  secretName: sa-signing-key
