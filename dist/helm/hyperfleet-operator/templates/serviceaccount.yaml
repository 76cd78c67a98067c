{{- include "fleetc.v1.dropNulls" (list $.Values) }}
{{- if $.Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $.Values.serviceAccount.name | toJson }}
  namespace: {{ $.Release.Namespace | toJson }}
  {{- with $.Values.serviceAccount.annotations }}
  annotations: {{ . | toJson }}
  {{- end }}
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: hyperfleet-operator
{{- end }}
