{{- define "shop.pod" }}
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: {{ .account }}
      containers:
        - name: main
          image: registry.example.com/{{ .image }}
{{- end }}
{{- if and .Values.enabled .Values.migrate }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: migrate
  annotations: {helm.sh/hook: "pre-install,pre-upgrade", helm.sh/hook-weight: "-1"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: migrate
  annotations: {helm.sh/hook: "pre-install,pre-upgrade", helm.sh/hook-weight: "-1"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: migrate}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations: {helm.sh/hook: "pre-install,pre-upgrade"}
spec:
  {{- include "shop.pod" (dict "account" "migrate" "image" (print "migrate:" .Values.migrate)) }}
{{- end }}
{{- if and .Values.enabled .Values.seed }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: seed
  annotations: {helm.sh/hook: post-install}
spec:
  {{- include "shop.pod" (dict "account" "web" "image" (print "seed:" .Values.seed)) }}
{{- end }}
{{- if and .Values.enabled .Values.report }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: report
spec:
  ttlSecondsAfterFinished: 0
  {{- include "shop.pod" (dict "account" "web" "image" (print "report:" .Values.report)) }}
{{- end }}
