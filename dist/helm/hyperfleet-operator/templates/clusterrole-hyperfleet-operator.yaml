apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: hyperfleet-operator
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: hyperfleet-operator
rules:
  - apiGroups: [hyperfleet.io]
    resources: [clusters, manifests, nodepools, placements]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [hyperfleet.io]
    resources: [clusters/status, manifests/status, nodepools/status, placements/status]
    verbs: [get, update, patch]
  - apiGroups: [hyperfleet.io]
    resources: [clusters/finalizers, manifests/finalizers, nodepools/finalizers]
    verbs: [update]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
