apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ or $.Values.fullnameOverride $.Values.nameOverride "kube-applier" | toJson }}
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: {{ default "kube-applier" $.Values.nameOverride | toJson }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ or $.Values.fullnameOverride $.Values.nameOverride "kube-applier" | toJson }}
subjects:
  - kind: ServiceAccount
    name: {{ $.Values.kubeApplier.serviceAccount.name | toJson }}
    namespace: {{ $.Release.Namespace | toJson }}
