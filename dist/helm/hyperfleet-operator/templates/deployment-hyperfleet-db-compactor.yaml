{{- include "fleetc.v1.dropNulls" (list $.Values) }}
{{- $date := ternary (printf " %s" (default "" ($.Values.image.source).date)) "" (all ($.Values.image.source).date) }}
{{- $image := printf "%s%s%s" $.Values.image.repository (ternary (printf ":%s" (default "" $.Values.image.tag)) "" (all $.Values.image.tag)) (ternary (printf "@%s" (default "" $.Values.image.digest)) "" (all $.Values.image.digest)) }}
{{- if $.Values.compactor.enabled }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: hyperfleet-db-compactor
  namespace: {{ toJson $.Release.Namespace }}
  labels:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: hyperfleet-operator
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: compactor
      app.kubernetes.io/instance: {{ toJson $.Release.Name }}
      app.kubernetes.io/name: hyperfleet-operator
  strategy:
    type: Recreate
  template:
    metadata:
      {{- if not (kindIs "invalid" $.Values.image.source) }}
      annotations:
        source.fleetc.dev/compactor: {{ toJson (printf "%s%s" ($.Values.image.source).commit $date) }}
      {{- end }}
      labels:
        app.kubernetes.io/component: compactor
        app.kubernetes.io/instance: {{ toJson $.Release.Name }}
        app.kubernetes.io/name: hyperfleet-operator
    spec:
      containers:
        - name: compactor
          args:
            - {{ toJson (printf "--interval=%s" $.Values.compactor.interval) }}
            - {{ toJson (printf "--retention=%s" $.Values.compactor.retention) }}
            - --metrics-bind-address=:9090
            {{- range default (list) $.Values.compactor.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          command:
            - /app/compactor
          env:
            - name: POSTGRES_DSN
              valueFrom:
                secretKeyRef:
                  name: {{ toJson $.Values.postgres.secretName }}
                  key: {{ toJson $.Values.postgres.secretKey }}
            {{- range default (list) $.Values.compactor.extraEnv }}
            - {{ toJson . }}
            {{- end }}
          image: {{ toJson $image }}
          {{- if not (kindIs "invalid" $.Values.image.pullPolicy) }}
          imagePullPolicy: {{ toJson $.Values.image.pullPolicy }}
          {{- end }}
          livenessProbe:
            httpGet:
              path: /healthz
              port: metrics
            initialDelaySeconds: 5
            periodSeconds: 30
          ports:
            - name: metrics
              containerPort: 9090
              protocol: TCP
          {{- if not (kindIs "invalid" $.Values.compactor.resources) }}
          resources: {{ toJson $.Values.compactor.resources }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      {{- if not (kindIs "invalid" $.Values.nodeSelector) }}
      nodeSelector: {{ toJson $.Values.nodeSelector }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: {{ toJson $.Values.serviceAccount.name }}
      {{- if not (kindIs "invalid" $.Values.tolerations) }}
      tolerations: {{ toJson $.Values.tolerations }}
      {{- end }}
      volumes:
        - name: tmp
          emptyDir: {}
{{- end }}
