{{- if (($.Values.kubeApplier.metrics).serviceMonitor).enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ or $.Values.fullnameOverride $.Values.nameOverride "kube-applier" | toJson }}
  namespace: {{ $.Release.Namespace | toJson }}
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: {{ default "kube-applier" $.Values.nameOverride | toJson }}
spec:
  endpoints:
    -
      {{- if not (kindIs "invalid" (($.Values.kubeApplier.metrics).serviceMonitor).interval) }}
      interval: {{ (($.Values.kubeApplier.metrics).serviceMonitor).interval | toJson }}
      {{- end }}
      path: /metrics
      port: metrics
      scheme: http
      {{- if not (kindIs "invalid" (($.Values.kubeApplier.metrics).serviceMonitor).scrapeTimeout) }}
      scrapeTimeout: {{ (($.Values.kubeApplier.metrics).serviceMonitor).scrapeTimeout | toJson }}
      {{- end }}
  namespaceSelector:
    matchNames:
      - {{ $.Release.Namespace | toJson }}
  selector:
    matchLabels:
      app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
      app.kubernetes.io/name: {{ default "kube-applier" $.Values.nameOverride | toJson }}
{{- end }}
