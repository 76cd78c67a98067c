{{- include "fleetc.v1.dropNulls" (list $.Values) }}
{{- if $.Values.compactor.enabled }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: hyperfleet-db-compactor
  namespace: {{ $.Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: hyperfleet-operator
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: compactor
      app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
      app.kubernetes.io/name: hyperfleet-operator
  strategy:
    type: Recreate
  template:
    metadata:
      {{- if not (kindIs "invalid" $.Values.image.source) }}
      annotations:
        source.fleetc.dev/compactor: {{ printf "%s%s" ($.Values.image.source).commit
            (ternary (printf " %s" (default "" ($.Values.image.source).date)) "" (all ($.Values.image.source).date)) | toJson }}
      {{- end }}
      labels:
        app.kubernetes.io/component: compactor
        app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
        app.kubernetes.io/name: hyperfleet-operator
    spec:
      containers:
        - name: compactor
          args:
            - {{ printf "--interval=%s" $.Values.compactor.interval | toJson }}
            - {{ printf "--retention=%s" $.Values.compactor.retention | toJson }}
            - --metrics-bind-address=:9090
            {{- range $.Values.compactor.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          command: [/app/compactor]
          env:
            - name: POSTGRES_DSN
              valueFrom:
                secretKeyRef:
                  name: {{ $.Values.postgres.secretName | toJson }}
                  key: {{ $.Values.postgres.secretKey | toJson }}
            {{- range $.Values.compactor.extraEnv }}
            - {{ toJson . }}
            {{- end }}
          image: {{ printf "%s%s%s" $.Values.image.repository
              (ternary (printf ":%s" (default "" $.Values.image.tag)) "" (all $.Values.image.tag))
              (ternary (printf "@%s" (default "" $.Values.image.digest)) "" (all $.Values.image.digest)) | toJson }}
          {{- if not (kindIs "invalid" $.Values.image.pullPolicy) }}
          imagePullPolicy: {{ $.Values.image.pullPolicy | toJson }}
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
          resources: {{ $.Values.compactor.resources | toJson }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
            readOnlyRootFilesystem: true
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      {{- if not (kindIs "invalid" $.Values.nodeSelector) }}
      nodeSelector: {{ $.Values.nodeSelector | toJson }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: {{ $.Values.serviceAccount.name | toJson }}
      {{- if not (kindIs "invalid" $.Values.tolerations) }}
      tolerations: {{ $.Values.tolerations | toJson }}
      {{- end }}
      volumes:
        - name: tmp
          emptyDir: {}
{{- end }}
