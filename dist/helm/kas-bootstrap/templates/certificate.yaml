{{- if eq $.Values.pki.mode "cert-manager" }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ toJson $.Values.pki.secrets.serverCa }}
  namespace: {{ toJson $.Release.Namespace }}
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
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
  secretName: {{ toJson $.Values.pki.secrets.serverCa }}
{{- end }}
