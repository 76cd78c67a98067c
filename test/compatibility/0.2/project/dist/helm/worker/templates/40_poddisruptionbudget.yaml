{{- if gt (float64 $.Values.replicas) 1.0 }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ toJson $.Release.Name }}
  namespace: {{ toJson $.Release.Namespace }}
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: worker
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: {{ toJson $.Release.Name }}
      app.kubernetes.io/name: worker
  unhealthyPodEvictionPolicy: AlwaysAllow
{{- end }}
