{{- if eq $.Values.pki.mode "cert-manager" }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ toJson $.Values.pki.secrets.bootstrap }}
  namespace: {{ toJson $.Release.Namespace }}
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: kas-bootstrap
spec:
  commonName: system:kas-bootstrap-container
  issuerRef:
    kind: Issuer
    name: {{ toJson $.Values.pki.secrets.clientCa }}
  secretName: {{ toJson $.Values.pki.secrets.bootstrap }}
  subject:
    organizations:
      - kubernetes
  usages:
    - digital signature
    - client auth
{{- end }}
