{{- include "fleetc.v1.dropNulls" (list $.Values) }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ toJson (or $.Values.fullnameOverride $.Values.nameOverride "kube-applier") }}
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: {{ toJson (or $.Values.nameOverride "kube-applier") }}
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  {{- range $.Values.kubeApplier.rbac.rules }}
  - {{ toJson . }}
  {{- end }}
  - apiGroups:
      - ""
    resources:
      - events
    verbs:
      - create
      - patch
