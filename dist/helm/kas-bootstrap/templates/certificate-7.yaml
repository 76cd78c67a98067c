{{- $kubeletClient := or $.Values.pki.secrets.kubeletClient (ternary "kas-kubelet-client-crt" "" (eq $.Values.pki.mode "cert-manager")) }}
{{- if eq $.Values.pki.mode "cert-manager" }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ toJson $kubeletClient }}
  namespace: {{ toJson $.Release.Namespace }}
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: kas-bootstrap
spec:
  commonName: system:kube-apiserver
  issuerRef:
    kind: Issuer
    name: {{ toJson $.Values.pki.secrets.clientCa }}
  secretName: {{ toJson $kubeletClient }}
  subject:
    organizations:
      - kubernetes
  usages:
    - digital signature
    - client auth
{{- end }}
