{{- if gt (float64 $.Values.replicas) 1.0 }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kube-apiserver
  namespace: {{ toJson $.Release.Namespace }}
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: kas-bootstrap
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: kube-apiserver
  unhealthyPodEvictionPolicy: AlwaysAllow
{{- end }}
