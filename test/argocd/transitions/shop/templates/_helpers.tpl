{{- define "shop.config" -}}
config{{ if .Values.hashedConfig }}-{{ .Values.greeting | sha256sum | trunc 8 }}{{ end }}
{{- end }}
