apiVersion: v1
kind: ConfigMap
metadata:
  name: edge-settings-bc9bdh9bc7
  namespace: overlay
data:
  mode: edge
