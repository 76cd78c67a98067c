apiVersion: v1
kind: Namespace
metadata:
  name: {{ $.Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: {{ default "kube-applier" $.Values.nameOverride | toJson }}
spec: {}
