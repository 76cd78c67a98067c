{{- if eq $.Values.pki.mode "cert-manager" }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $.Values.pki.secrets.clientCa | toJson }}
  namespace: {{ $.Release.Namespace | toJson }}
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: kas-bootstrap
spec:
  commonName: kas-client-ca
  duration: 87600h0m0s
  isCA: true
  issuerRef:
    {{- include "kas-bootstrap.add" (dict "kind" "Issuer" "name" "kas-self-signed") | nindent 4 }}
  privateKey:
    algorithm: RSA
    rotationPolicy: Never
    size: 2048
  secretName: {{ $.Values.pki.secrets.clientCa | toJson }}
{{- end }}
