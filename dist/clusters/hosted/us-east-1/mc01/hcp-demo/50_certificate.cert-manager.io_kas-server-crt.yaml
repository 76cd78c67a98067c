apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: kas-server-crt
  namespace: clusters-demo
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true,PruneLast=true
  labels:
    app.kubernetes.io/instance: hcp-demo
    app.kubernetes.io/name: kas-bootstrap
spec:
  commonName: kube-apiserver
  dnsNames:
    - localhost
    - kube-apiserver
    - kube-apiserver.clusters-demo.svc
    - kubernetes
    - kubernetes.default
    - kubernetes.default.svc
  ipAddresses:
    - "127.0.0.1"
  issuerRef:
    kind: Issuer
    name: kas-server-ca
  secretName: kas-server-crt
  usages:
    - digital signature
    - key encipherment
    - server auth
