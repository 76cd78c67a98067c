{{- if eq $.Values.pki.mode "cert-manager" }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $.Values.pki.secrets.bootstrap | toJson }}
  namespace: {{ $.Release.Namespace | toJson }}
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: kas-bootstrap
spec:
  {{- include "kas-bootstrap.client" (dict "commonName" "system:kas-bootstrap-container" "organization" "kubernetes") | nindent 2 }}
  issuerRef:
    {{- include "kas-bootstrap.add" (dict "kind" "Issuer" "name" $.Values.pki.secrets.clientCa) | nindent 4 }}
  secretName: {{ $.Values.pki.secrets.bootstrap | toJson }}
{{- end }}
