{{- if eq $.Values.pki.mode "cert-manager" }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- $aggregatorClient := default (include "kas-bootstrap.issued" (dict "root" $ "name" "kas-aggregator-crt")) $.Values.pki.secrets.aggregatorClient }}
  name: {{ $aggregatorClient | toJson }}
  namespace: {{ $.Release.Namespace | toJson }}
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: kas-bootstrap
spec:
  {{- include "kas-bootstrap.client" (dict "commonName" "system:openshift-aggregator" "organization" "kubernetes") | nindent 2 }}
  issuerRef:
    {{- include "kas-bootstrap.add" (dict "kind" "Issuer" "name"
        (default (include "kas-bootstrap.issued" (dict "root" $ "name" "kas-aggregator-ca")) $.Values.pki.secrets.aggregatorCa)) |
        nindent 4 }}
  secretName: {{ $aggregatorClient | toJson }}
{{- end }}
