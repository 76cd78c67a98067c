apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: kube-applier
  namespace: {{ $.Release.Namespace | toJson }}
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  endpoints:
    - interval: 30s
      path: /metrics
      port: metrics
      scheme: http
  namespaceSelector:
    matchNames:
      - {{ $.Release.Namespace | toJson }}
  selector:
    matchLabels:
      app: kube-applier
      port: metrics
