apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kube-applier
  namespace: kube-applier
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app: kube-applier
  unhealthyPodEvictionPolicy: AlwaysAllow
