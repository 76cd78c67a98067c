{{- include "fleetc.v1.dropNulls" (list $.Values) }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ or $.Values.fullnameOverride $.Values.nameOverride "kube-applier" | toJson }}
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: {{ default "kube-applier" $.Values.nameOverride | toJson }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, watch, create, update, patch, delete]
  {{- range $.Values.kubeApplier.rbac.rules }}
  - {{ toJson . }}
  {{- end }}
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
