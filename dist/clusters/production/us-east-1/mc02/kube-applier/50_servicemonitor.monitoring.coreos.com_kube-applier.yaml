apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: kube-applier
  namespace: kube-applier
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
  labels:
    app.kubernetes.io/instance: kube-applier
    app.kubernetes.io/name: kube-applier
spec:
  endpoints:
    - interval: 30s
      path: /metrics
      port: metrics
      scheme: http
      scrapeTimeout: 10s
  namespaceSelector:
    matchNames:
      - kube-applier
  selector:
    matchLabels:
      app.kubernetes.io/instance: kube-applier
      app.kubernetes.io/name: kube-applier
