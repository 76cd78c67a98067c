apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: worker
  namespace: worker
  labels:
    app.kubernetes.io/instance: worker
    app.kubernetes.io/name: worker
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: worker
      app.kubernetes.io/name: worker
  unhealthyPodEvictionPolicy: AlwaysAllow
