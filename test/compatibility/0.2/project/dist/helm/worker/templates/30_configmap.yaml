{{- range $queue := $.Values.queues }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ toJson (printf "%s-%s" $.Release.Name $queue) }}
  namespace: {{ toJson $.Release.Namespace }}
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: worker
data:
  queue: {{ toJson $queue }}
{{- end }}
