{{- define "kas-bootstrap.add" -}}
kind: {{ $.kind | toJson }}
name: {{ $.name | toJson }}
{{- end }}

{{- define "kas-bootstrap.client" -}}
commonName: {{ $.commonName | toJson }}
subject:
  organizations:
    - {{ $.organization | toJson }}
usages: ["digital signature", "client auth"]
{{- end }}

{{- define "kas-bootstrap.issued" -}}
{{- if eq $.root.Values.pki.mode "cert-manager" }}
  {{- $.name }}
{{- else }}
  {{- "" }}
{{- end }}
{{- end }}

{{- define "kas-bootstrap.secret" -}}
defaultMode: 416
secretName: {{ $.secretName | toJson }}
{{- end }}

{{/* Keys as JavaScript orders them, as JSON: those that look like an index come first. */}}
{{- define "fleetc.v1.keyOrder" }}
  {{- $indexes := dict }}
  {{- $others := list }}
  {{- range $key := first . }}
    {{- if and (regexMatch "^(0|[1-9][0-9]{0,9})$" $key) (lt (int64 $key) 4294967295) }}
      {{- $_ := set $indexes (printf "%010s" $key) $key }}
    {{- else }}
      {{- $others = append $others $key }}
    {{- end }}
  {{- end }}
  {{- $keys := list }}
  {{- range $indexes }}
    {{- $keys = append $keys . }}
  {{- end }}
  {{- concat $keys $others | default (list) | toJson }}
{{- end }}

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

{{/* A document without its nulls, as JSON. */}}
{{- define "fleetc.v1.prune" }}
  {{- $value := first . }}
  {{- $isMap := kindIs "map" $value }}
  {{- if or $isMap (kindIs "slice" $value) }}
    {{- $items := list }}
    {{- range $key, $child := $value }}
      {{- if not (kindIs "invalid" $child) }}
        {{- $items = append $items (print (ternary (print (toJson $key) ":") "" $isMap) (include "fleetc.v1.prune" (list $child))) }}
      {{- end }}
    {{- end }}
    {{- printf (ternary "{%s}" "[%s]" $isMap) (join "," $items) }}
  {{- else }}
    {{- toJson $value }}
  {{- end }}
{{- end }}
