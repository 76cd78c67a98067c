apiVersion: v1
kind: Namespace
metadata:
  name: {{ toJson $.Release.Namespace }}
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: {{ toJson (or $.Values.nameOverride "kube-applier") }}
spec: {}
