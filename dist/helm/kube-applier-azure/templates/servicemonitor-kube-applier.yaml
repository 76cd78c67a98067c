apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: kube-applier
  namespace: {{ toJson $.Release.Namespace }}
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
      - {{ toJson $.Release.Namespace }}
  selector:
    matchLabels:
      app: kube-applier
      port: metrics
