apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ toJson $.Release.Name }}
  namespace: {{ toJson $.Release.Namespace }}
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: worker
