apiVersion: v1
kind: ConfigMap
metadata:
  name: addon-edge
  namespace: from-git-kustomize
data:
  from: git
