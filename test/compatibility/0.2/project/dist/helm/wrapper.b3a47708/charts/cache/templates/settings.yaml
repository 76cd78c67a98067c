apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-cache
data:
  size: {{ .Values.size | quote }}
  label: {{ .Values.label | default "none" }}
  cluster: {{ .Values.global.cluster }}
