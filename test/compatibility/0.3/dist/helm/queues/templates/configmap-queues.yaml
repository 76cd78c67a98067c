{{- range $queue := $.Values.queues }}
{{- $flags := list }}
{{- if $queue }}
  {{- $flags = append $flags (printf "--queue=%s" $queue) }}
{{- end }}
{{- $flags = append $flags (printf "--port=%s" (toJson $.Values.port)) }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ toJson (printf "%s-%s" $.Release.Name $queue) }}
  namespace: {{ toJson $.Release.Namespace }}
data:
  flags: {{ toJson (join " " $flags) }}
  hash: {{ toJson (sha256sum $queue) }}
  owner: {{ toJson $.Values.owner }}
{{- end }}
