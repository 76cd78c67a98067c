apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ toJson $.Values.kubeApplier.serviceAccount.name }}
  namespace: {{ toJson $.Release.Namespace }}
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: {{ toJson (or $.Values.nameOverride "kube-applier") }}
automountServiceAccountToken: true
