{{- if .Values.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "shop.config" . }}
data:
  greeting: {{ .Values.greeting }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
---
apiVersion: v1
kind: Secret
metadata:
  name: login
{{- if .Values.password }}
data:
  password: {{ randAlphaNum 16 | b64enc }}
{{- end }}
stringData:
  {{- range .Values.keys }}
  {{ . }}: the-{{ . }}
  {{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  {{- if not .Values.autoscaled }}
  replicas: 3
  {{- end }}
  {{- with .Values.strategy }}
  strategy: {type: {{ . }}}
  {{- end }}
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      serviceAccountName: web
      containers:
        - name: web
          image: registry.example.com/web:1
          resources:
            requests: {cpu: 10m}
          envFrom:
            - configMapRef: {name: {{ include "shop.config" . }}}
{{- if .Values.autoscaled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 3
  maxReplicas: 6
{{- end }}
{{- end }}
