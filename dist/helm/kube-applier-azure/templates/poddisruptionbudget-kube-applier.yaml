apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kube-applier
  namespace: {{ toJson $.Release.Namespace }}
spec:
  minAvailable: {{ toJson (ternary 1 0 (gt (float64 $.Values.deployment.replicas) 1.0)) }}
  selector:
    matchLabels:
      app: kube-applier
  unhealthyPodEvictionPolicy: AlwaysAllow
