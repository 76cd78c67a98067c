apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kube-applier
  labels:
    app.kubernetes.io/instance: kube-applier
    app.kubernetes.io/name: kube-applier
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kube-applier
subjects:
  - kind: ServiceAccount
    name: kube-applier
    namespace: kube-applier
