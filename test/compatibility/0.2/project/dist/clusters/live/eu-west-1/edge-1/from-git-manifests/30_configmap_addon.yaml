apiVersion: v1
kind: ConfigMap
metadata:
  name: addon
  namespace: from-git-manifests
data:
  from: git
