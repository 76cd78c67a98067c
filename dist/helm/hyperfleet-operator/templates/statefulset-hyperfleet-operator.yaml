{{- include "fleetc.v1.dropNulls" (list $.Values) }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: hyperfleet-operator
  namespace: {{ $.Release.Namespace | toJson }}
  {{- with $.Values.messaging }}
  annotations:
    image-variant.fleetc.dev/aws.messaging: {{ . | toJson }}
  {{- end }}
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: hyperfleet-operator
spec:
  podManagementPolicy: Parallel
  replicas: {{ $.Values.replicaCount | toJson }}
  selector:
    matchLabels:
      app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
      app.kubernetes.io/name: hyperfleet-operator
  serviceName: hyperfleet-operator
  template:
    metadata:
      {{- if not (kindIs "invalid" $.Values.image.source) }}
      annotations:
        source.fleetc.dev/manager: {{ printf "%s%s" ($.Values.image.source).commit
            (ternary (printf " %s" (default "" ($.Values.image.source).date)) "" (all ($.Values.image.source).date)) | toJson }}
      {{- end }}
      labels:
        app.kubernetes.io/component: operator
        app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
        app.kubernetes.io/name: hyperfleet-operator
    spec:
      containers:
        - name: manager
          args:
            - {{ printf "--aws-region=%s" $.Values.awsRegion | toJson }}
            - {{ printf "--base-domain=%s" $.Values.baseDomain | toJson }}
            - --health-probe-bind-address=:8081
            {{- with $.Values.sqsQueueUrlPrefix }}
            - {{ printf "--sqs-status-queue-url-prefix=%s" . | toJson }}
            {{- end }}
            {{- with ($.Values.dynamodb).pollInterval }}
            - {{ printf "--dynamo-poll-interval=%s" . | toJson }}
            {{- end }}
            {{- with ($.Values.dynamodb).relistInterval }}
            - {{ printf "--dynamo-relist-interval=%s" . | toJson }}
            {{- end }}
            {{- with ($.Values.dynamodb).maxLookback }}
            - {{ printf "--dynamo-max-lookback=%s" . | toJson }}
            {{- end }}
            {{- range $.Values.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          env:
            - name: POSTGRES_DSN
              valueFrom:
                secretKeyRef:
                  name: {{ $.Values.postgres.secretName | toJson }}
                  key: {{ $.Values.postgres.secretKey | toJson }}
            - name: REPLICA_COUNT
              value: {{ toJson $.Values.replicaCount | toJson }}
            {{- range $.Values.extraEnv }}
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
          resources: {{ $.Values.resources | toJson }}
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
