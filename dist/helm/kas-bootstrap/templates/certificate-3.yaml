{{- if eq $.Values.pki.mode "cert-manager" }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $.Values.pki.secrets.serving | toJson }}
  namespace: {{ $.Release.Namespace | toJson }}
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: kas-bootstrap
spec:
  commonName: kube-apiserver
  dnsNames:
    - localhost
    - kube-apiserver
    - {{ printf "kube-apiserver.%s.svc" $.Release.Namespace | toJson }}
    - kubernetes
    - kubernetes.default
    - kubernetes.default.svc
    {{- range $.Values.pki.dnsNames }}
    - {{ toJson . }}
    {{- end }}
  ipAddresses:
    - "127.0.0.1"
    {{- range $.Values.pki.ipAddresses }}
    - {{ toJson . }}
    {{- end }}
  issuerRef:
    {{- include "kas-bootstrap.add" (dict "kind" "Issuer" "name" $.Values.pki.secrets.serverCa) | nindent 4 }}
  secretName: {{ $.Values.pki.secrets.serving | toJson }}
  usages: ["digital signature", "key encipherment", "server auth"]
{{- end }}
