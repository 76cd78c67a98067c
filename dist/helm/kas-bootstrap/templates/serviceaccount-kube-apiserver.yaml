apiVersion: v1
kind: ServiceAccount
metadata:
  name: kube-apiserver
  namespace: {{ $.Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: kas-bootstrap
automountServiceAccountToken: false
