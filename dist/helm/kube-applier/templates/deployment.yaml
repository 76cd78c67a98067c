{{- include "fleetc.v1.dropNulls" (list $.Values) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ or $.Values.fullnameOverride $.Values.nameOverride "kube-applier" | toJson }}
  namespace: {{ $.Release.Namespace | toJson }}
  {{- with $.Values.kubeApplier.config.messaging }}
  annotations:
    image-variant.fleetc.dev/aws.messaging: {{ . | toJson }}
  {{- end }}
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: {{ default "kube-applier" $.Values.nameOverride | toJson }}
spec:
  replicas: {{ $.Values.kubeApplier.deployment.replicas | toJson }}
  selector:
    matchLabels:
      app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
      app.kubernetes.io/name: {{ default "kube-applier" $.Values.nameOverride | toJson }}
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      {{- if or $.Values.kubeApplier.deployment.podAnnotations (not (kindIs "invalid" $.Values.kubeApplier.image.source)) }}
      annotations:
        {{- range $key, $value := $.Values.kubeApplier.deployment.podAnnotations }}
        {{- if not (and (not (kindIs "invalid" $.Values.kubeApplier.image.source)) (eq $key "source.fleetc.dev/kube-applier")) }}
        {{ $key | toJson }}: {{ $value | toJson }}
        {{- end }}
        {{- end }}
        {{- if not (kindIs "invalid" $.Values.kubeApplier.image.source) }}
        source.fleetc.dev/kube-applier: {{ printf "%s%s" ($.Values.kubeApplier.image.source).commit (ternary
            (printf " %s" (default "" ($.Values.kubeApplier.image.source).date)) ""
            (all ($.Values.kubeApplier.image.source).date)) | toJson }}
        {{- end }}
      {{- end }}
      labels:
        {{- range $key, $value := omit (default (dict) $.Values.kubeApplier.deployment.podLabels) "app.kubernetes.io/name" "app.kubernetes.io/instance" }}
        {{ $key | toJson }}: {{ $value | toJson }}
        {{- end }}
        app.kubernetes.io/name: {{ default "kube-applier" $.Values.nameOverride | toJson }}
        app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    spec:
      {{- if not (kindIs "invalid" $.Values.kubeApplier.deployment.affinity) }}
      affinity: {{ $.Values.kubeApplier.deployment.affinity | toJson }}
      {{- end }}
      containers:
        - name: kube-applier
          args:
            - {{ printf "--management-cluster=%s" $.Values.global.cluster_name | toJson }}
            - {{ printf "--aws-region=%s" $.Values.global.aws_region | toJson }}
            - {{ printf "--namespace=%s" $.Release.Namespace | toJson }}
            {{- $partition := regexFind "^(us-gov-|cn-|eusc-|us-iso-|us-isob-|eu-isoe-|us-isof-)" $.Values.global.aws_region |
                get (dict "us-gov-" "aws-us-gov" "cn-" "aws-cn" "eusc-" "aws-eusc" "us-iso-" "aws-iso" "us-isob-" "aws-iso-b"
                "eu-isoe-" "aws-iso-e" "us-isof-" "aws-iso-f") | default "aws" }}
            - {{ printf "--specs-table=%s" (printf "arn:%s:dynamodb:%s:%s:table/%s-specs" $partition $.Values.global.aws_region
                $.Values.global.rc_aws_account_id $.Values.global.cluster_name) | toJson }}
            - {{ printf "--status-table=%s" (printf "arn:%s:dynamodb:%s:%s:table/%s-status" $partition $.Values.global.aws_region
                $.Values.global.rc_aws_account_id $.Values.global.cluster_name) | toJson }}
            - {{ printf "--metrics-listen-address=%s" $.Values.kubeApplier.config.metricsListenAddress | toJson }}
            - {{ printf "--healthz-listen-address=%s" $.Values.kubeApplier.config.healthzListenAddress | toJson }}
            - {{ printf "--leader-election-id=%s" $.Values.kubeApplier.config.leaderElectionId | toJson }}
            - {{ printf "--log-verbosity=%s" (toJson $.Values.kubeApplier.config.logVerbosity) | toJson }}
            - {{ printf "--exit-on-panic=%s" (toJson $.Values.kubeApplier.config.exitOnPanic) | toJson }}
            {{- with $.Values.kubeApplier.config.sqsQueueUrl }}
            - {{ printf "--sqs-queue-url=%s" . | toJson }}
            {{- end }}
            {{- with $.Values.kubeApplier.config.awsEndpointUrl }}
            - {{ printf "--aws-endpoint-url=%s" . | toJson }}
            {{- end }}
            {{- with $.Values.kubeApplier.config.fullResyncPeriod }}
            - {{ printf "--full-resync-period=%s" . | toJson }}
            {{- end }}
            {{- with $.Values.kubeApplier.config.dynamoPollInterval }}
            - {{ printf "--dynamo-poll-interval=%s" . | toJson }}
            {{- end }}
            {{- with $.Values.kubeApplier.config.dynamoRelistInterval }}
            - {{ printf "--dynamo-relist-interval=%s" . | toJson }}
            {{- end }}
            {{- with $.Values.kubeApplier.config.dynamoLookbackMax }}
            - {{ printf "--dynamo-max-lookback=%s" . | toJson }}
            {{- end }}
            {{- range $.Values.kubeApplier.deployment.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          {{- if not (kindIs "invalid" $.Values.kubeApplier.deployment.extraEnv) }}
          env: {{ $.Values.kubeApplier.deployment.extraEnv | toJson }}
          {{- end }}
          image: {{ printf "%s%s%s%s"
              (ternary (printf "%s/" $.Values.kubeApplier.image.registry) "" (all $.Values.kubeApplier.image.registry))
              $.Values.kubeApplier.image.repository
              (ternary (printf ":%s" (default "" $.Values.kubeApplier.image.tag)) "" (all $.Values.kubeApplier.image.tag))
              (ternary (printf "@%s" (default "" $.Values.kubeApplier.image.digest)) "" (all $.Values.kubeApplier.image.digest)) |
              toJson }}
          {{- if not (kindIs "invalid" $.Values.kubeApplier.image.pullPolicy) }}
          imagePullPolicy: {{ $.Values.kubeApplier.image.pullPolicy | toJson }}
          {{- end }}
          livenessProbe:
            failureThreshold: 3
            httpGet:
              path: /healthz
              port: healthz
            initialDelaySeconds: 15
            periodSeconds: 20
            timeoutSeconds: 5
          ports:
            - name: metrics
              containerPort: {{ atoi (regexFind "[0-9]{0,9}$" $.Values.kubeApplier.config.metricsListenAddress) | toJson }}
              protocol: TCP
            - name: healthz
              containerPort: {{ atoi (regexFind "[0-9]{0,9}$" $.Values.kubeApplier.config.healthzListenAddress) | toJson }}
              protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /healthz
              port: healthz
            initialDelaySeconds: 5
            periodSeconds: 10
            timeoutSeconds: 5
          {{- if not (kindIs "invalid" $.Values.kubeApplier.deployment.resources) }}
          resources: {{ $.Values.kubeApplier.deployment.resources | toJson }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
            readOnlyRootFilesystem: true
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      {{- if not (kindIs "invalid" $.Values.kubeApplier.deployment.imagePullSecrets) }}
      imagePullSecrets: {{ $.Values.kubeApplier.deployment.imagePullSecrets | toJson }}
      {{- end }}
      {{- if not (kindIs "invalid" $.Values.kubeApplier.deployment.nodeSelector) }}
      nodeSelector: {{ $.Values.kubeApplier.deployment.nodeSelector | toJson }}
      {{- end }}
      {{- if not (kindIs "invalid" $.Values.kubeApplier.deployment.priorityClassName) }}
      priorityClassName: {{ $.Values.kubeApplier.deployment.priorityClassName | toJson }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: {{ $.Values.kubeApplier.serviceAccount.name | toJson }}
      {{- if not (kindIs "invalid" $.Values.kubeApplier.deployment.tolerations) }}
      tolerations: {{ $.Values.kubeApplier.deployment.tolerations | toJson }}
      {{- end }}
      volumes:
        - name: tmp
          emptyDir: {}
