{{- if gt (float64 $.Values.replicas) 1.0 }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kube-apiserver
  namespace: {{ $.Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: kas-bootstrap
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: kube-apiserver
  unhealthyPodEvictionPolicy: AlwaysAllow
{{- end }}
