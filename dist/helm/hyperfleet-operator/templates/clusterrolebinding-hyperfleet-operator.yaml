apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: hyperfleet-operator
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: hyperfleet-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: hyperfleet-operator
subjects:
  - kind: ServiceAccount
    name: {{ toJson $.Values.serviceAccount.name }}
    namespace: {{ toJson $.Release.Namespace }}
