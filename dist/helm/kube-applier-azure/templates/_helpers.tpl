{{/* Removes each key whose value is null, in place. Helm does so only for the keys that have a default. */}}
{{- define "fleetc.v1.dropNulls" }}
  {{- $value := first . }}
  {{- if has (kindOf $value) (list "map" "slice") }}
    {{- range $key, $child := $value }}
      {{- if not (kindIs "invalid" $child) }}
        {{- include "fleetc.v1.dropNulls" (list $child) }}
      {{- else if kindIs "map" $value }}
        {{- $_ := unset $value $key }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
