{{- include "fleetc.v1.dropNulls" (list $.Values) }}
{{- $date := ternary (printf " %s" (default "" ($.Values.image.source).date)) "" (all ($.Values.image.source).date) }}
{{- $image := printf "%s%s%s" $.Values.image.repository (ternary (printf ":%s" (default "" $.Values.image.tag)) "" (all $.Values.image.tag)) (ternary (printf "@%s" (default "" $.Values.image.digest)) "" (all $.Values.image.digest)) }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: hyperfleet-operator
  namespace: {{ toJson $.Release.Namespace }}
  {{- if $.Values.messaging }}
  annotations:
    image-variant.fleetc.dev/aws.messaging: {{ toJson $.Values.messaging }}
  {{- end }}
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: hyperfleet-operator
spec:
  podManagementPolicy: Parallel
  replicas: {{ toJson $.Values.replicaCount }}
  selector:
    matchLabels:
      app.kubernetes.io/instance: {{ toJson $.Release.Name }}
      app.kubernetes.io/name: hyperfleet-operator
  serviceName: hyperfleet-operator
  template:
    metadata:
      {{- if not (kindIs "invalid" $.Values.image.source) }}
      annotations:
        source.fleetc.dev/manager: {{ toJson (printf "%s%s" ($.Values.image.source).commit $date) }}
      {{- end }}
      labels:
        app.kubernetes.io/component: operator
        app.kubernetes.io/instance: {{ toJson $.Release.Name }}
        app.kubernetes.io/name: hyperfleet-operator
    spec:
      containers:
        - name: manager
          args:
            - {{ toJson (printf "--aws-region=%s" $.Values.awsRegion) }}
            - {{ toJson (printf "--base-domain=%s" $.Values.baseDomain) }}
            - --health-probe-bind-address=:8081
            {{- if $.Values.sqsQueueUrlPrefix }}
            - {{ toJson (printf "--sqs-status-queue-url-prefix=%s" $.Values.sqsQueueUrlPrefix) }}
            {{- end }}
            {{- if ($.Values.dynamodb).pollInterval }}
            - {{ toJson (printf "--dynamo-poll-interval=%s" ($.Values.dynamodb).pollInterval) }}
            {{- end }}
            {{- if ($.Values.dynamodb).relistInterval }}
            - {{ toJson (printf "--dynamo-relist-interval=%s" ($.Values.dynamodb).relistInterval) }}
            {{- end }}
            {{- if ($.Values.dynamodb).maxLookback }}
            - {{ toJson (printf "--dynamo-max-lookback=%s" ($.Values.dynamodb).maxLookback) }}
            {{- end }}
            {{- range default (list) $.Values.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          env:
            - name: POSTGRES_DSN
              valueFrom:
                secretKeyRef:
                  name: {{ toJson $.Values.postgres.secretName }}
                  key: {{ toJson $.Values.postgres.secretKey }}
            - name: REPLICA_COUNT
              value: {{ toJson (printf "%s" (toJson $.Values.replicaCount)) }}
            {{- range default (list) $.Values.extraEnv }}
            - {{ toJson . }}
            {{- end }}
          image: {{ toJson $image }}
          {{- if not (kindIs "invalid" $.Values.image.pullPolicy) }}
          imagePullPolicy: {{ toJson $.Values.image.pullPolicy }}
          {{- end }}
          livenessProbe:
            httpGet:
              path: /healthz
              port: health
            initialDelaySeconds: 15
            periodSeconds: 20
          ports:
            - name: health
              containerPort: 8081
              protocol: TCP
          readinessProbe:
            httpGet:
              path: /readyz
              port: health
            initialDelaySeconds: 5
            periodSeconds: 10
          {{- if not (kindIs "invalid" $.Values.resources) }}
          resources: {{ toJson $.Values.resources }}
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
