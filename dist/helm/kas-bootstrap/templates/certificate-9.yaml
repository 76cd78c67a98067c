{{- $aggregatorClient := or $.Values.pki.secrets.aggregatorClient (ternary "kas-aggregator-crt" "" (eq $.Values.pki.mode "cert-manager")) }}
{{- if eq $.Values.pki.mode "cert-manager" }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ toJson $aggregatorClient }}
  namespace: {{ toJson $.Release.Namespace }}
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: kas-bootstrap
spec:
  commonName: system:openshift-aggregator
  issuerRef:
    kind: Issuer
    name: {{ toJson (or $.Values.pki.secrets.aggregatorCa (ternary "kas-aggregator-ca" "" (eq $.Values.pki.mode "cert-manager"))) }}
  secretName: {{ toJson $aggregatorClient }}
  subject:
    organizations:
      - kubernetes
  usages:
    - digital signature
    - client auth
{{- end }}
