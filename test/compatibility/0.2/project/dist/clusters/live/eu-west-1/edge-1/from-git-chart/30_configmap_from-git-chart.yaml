apiVersion: v1
kind: ConfigMap
metadata:
  name: from-git-chart
  namespace: from-git-chart
data:
  from: git
