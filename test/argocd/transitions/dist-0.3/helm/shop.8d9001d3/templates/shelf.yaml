{{- if and .Values.enabled .Values.fields }}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: shelfs.{{ .Values.group }}
spec:
  group: {{ .Values.group }}
  scope: Namespaced
  names: {kind: Shelf, plural: shelfs}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                {{- range .Values.fields }}
                {{ . }}: {type: string}
                {{- end }}
                racks:
                  type: array
                  items:
                    type: object
                    properties:
                      name: {type: string}
                      share: {type: integer, default: 1}
---
apiVersion: {{ .Values.group }}/v1
kind: Shelf
metadata:
  name: main
spec:
  {{- range .Values.fields }}
  {{ . }}: set
  {{- end }}
  {{- if .Values.racks }}
  racks: [{name: top}]
  {{- end }}
{{- end }}
