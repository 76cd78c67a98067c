apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ toJson (or $.Values.fullnameOverride $.Values.nameOverride "kube-applier") }}
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: {{ toJson (or $.Values.nameOverride "kube-applier") }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ toJson (or $.Values.fullnameOverride $.Values.nameOverride "kube-applier") }}
subjects:
  - kind: ServiceAccount
    name: {{ toJson $.Values.kubeApplier.serviceAccount.name }}
    namespace: {{ toJson $.Release.Namespace }}
