apiVersion: v1
kind: ServiceAccount
metadata:
  name: kube-apiserver
  namespace: {{ toJson $.Release.Namespace }}
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: kas-bootstrap
automountServiceAccountToken: false
