{{- if eq $.Values.pki.mode "cert-manager" }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- $aggregatorCa := default (include "kas-bootstrap.issued" (dict "root" $ "name" "kas-aggregator-ca")) $.Values.pki.secrets.aggregatorCa }}
  name: {{ $aggregatorCa | toJson }}
  namespace: {{ $.Release.Namespace | toJson }}
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: kas-bootstrap
spec:
  ca:
    secretName: {{ $aggregatorCa | toJson }}
{{- end }}
