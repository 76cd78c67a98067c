apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: hyperfleet-operator
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: hyperfleet-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: hyperfleet-operator
subjects:
  - kind: ServiceAccount
    name: {{ $.Values.serviceAccount.name | toJson }}
    namespace: {{ $.Release.Namespace | toJson }}
