apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: kas-kubelet-client-crt
  namespace: clusters-next
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true,PruneLast=true
  labels:
    app.kubernetes.io/instance: hcp-next
    app.kubernetes.io/name: kas-bootstrap
spec:
  commonName: system:kube-apiserver
  issuerRef:
    kind: Issuer
    name: kas-client-ca
  secretName: kas-kubelet-client-crt
  subject:
    organizations:
      - kubernetes
  usages:
    - digital signature
    - client auth
