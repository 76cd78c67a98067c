apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-applier-leader-election
  namespace: {{ toJson $.Release.Namespace }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: leader-election
subjects:
  - kind: ServiceAccount
    name: {{ toJson $.Values.serviceAccount.name }}
    namespace: {{ toJson $.Release.Namespace }}
