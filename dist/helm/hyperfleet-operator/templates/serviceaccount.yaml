{{- include "fleetc.v1.dropNulls" (list $.Values) }}
{{- if $.Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ toJson $.Values.serviceAccount.name }}
  namespace: {{ toJson $.Release.Namespace }}
  {{- if $.Values.serviceAccount.annotations }}
  annotations: {{ toJson $.Values.serviceAccount.annotations }}
  {{- end }}
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: hyperfleet-operator
{{- end }}
