apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-applier-leader-election
  namespace: {{ $.Release.Namespace | toJson }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: leader-election
subjects:
  - kind: ServiceAccount
    name: {{ $.Values.serviceAccount.name | toJson }}
    namespace: {{ $.Release.Namespace | toJson }}
