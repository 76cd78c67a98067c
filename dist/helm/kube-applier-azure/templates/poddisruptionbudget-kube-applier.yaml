apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kube-applier
  namespace: {{ $.Release.Namespace | toJson }}
spec:
  minAvailable: {{ ternary 1 0 (gt (float64 $.Values.deployment.replicas) 1.0) | toJson }}
  selector:
    matchLabels:
      app: kube-applier
  unhealthyPodEvictionPolicy: AlwaysAllow
