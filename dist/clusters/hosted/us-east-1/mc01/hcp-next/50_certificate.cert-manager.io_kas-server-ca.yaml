apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: kas-server-ca
  namespace: clusters-next
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true,PruneLast=true
  labels:
    app.kubernetes.io/instance: hcp-next
    app.kubernetes.io/name: kas-bootstrap
spec:
  commonName: kas-server-ca
  duration: 87600h0m0s
  isCA: true
  issuerRef:
    kind: Issuer
    name: kas-self-signed
  privateKey:
    algorithm: RSA
    rotationPolicy: Never
    size: 2048
  secretName: kas-server-ca
