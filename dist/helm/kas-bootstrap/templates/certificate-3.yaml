{{- if eq $.Values.pki.mode "cert-manager" }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ toJson $.Values.pki.secrets.serving }}
  namespace: {{ toJson $.Release.Namespace }}
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: kas-bootstrap
spec:
  commonName: kube-apiserver
  dnsNames:
    - localhost
    - kube-apiserver
    - {{ toJson (printf "kube-apiserver.%s.svc" $.Release.Namespace) }}
    - kubernetes
    - kubernetes.default
    - kubernetes.default.svc
    {{- range default (list) $.Values.pki.dnsNames }}
    - {{ toJson . }}
    {{- end }}
  ipAddresses:
    - "127.0.0.1"
    {{- range default (list) $.Values.pki.ipAddresses }}
    - {{ toJson . }}
    {{- end }}
  issuerRef:
    kind: Issuer
    name: {{ toJson $.Values.pki.secrets.serverCa }}
  secretName: {{ toJson $.Values.pki.secrets.serving }}
  usages:
    - digital signature
    - key encipherment
    - server auth
{{- end }}
