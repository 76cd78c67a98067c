{{- if (($.Values.kubeApplier.metrics).serviceMonitor).enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ toJson (or $.Values.fullnameOverride $.Values.nameOverride "kube-applier") }}
  namespace: {{ toJson $.Release.Namespace }}
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: {{ toJson (or $.Values.nameOverride "kube-applier") }}
spec:
  endpoints:
    -
      {{- if not (kindIs "invalid" (($.Values.kubeApplier.metrics).serviceMonitor).interval) }}
      interval: {{ toJson (($.Values.kubeApplier.metrics).serviceMonitor).interval }}
      {{- end }}
      path: /metrics
      port: metrics
      scheme: http
      {{- if not (kindIs "invalid" (($.Values.kubeApplier.metrics).serviceMonitor).scrapeTimeout) }}
      scrapeTimeout: {{ toJson (($.Values.kubeApplier.metrics).serviceMonitor).scrapeTimeout }}
      {{- end }}
  namespaceSelector:
    matchNames:
      - {{ toJson $.Release.Namespace }}
  selector:
    matchLabels:
      app.kubernetes.io/instance: {{ toJson $.Release.Name }}
      app.kubernetes.io/name: {{ toJson (or $.Values.nameOverride "kube-applier") }}
{{- end }}
