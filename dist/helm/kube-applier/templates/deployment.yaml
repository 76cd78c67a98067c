{{- include "fleetc.v1.dropNulls" (list $.Values) }}
{{- $hasSource := not (kindIs "invalid" $.Values.kubeApplier.image.source) }}
{{- $date := ternary (printf " %s" (default "" ($.Values.kubeApplier.image.source).date)) "" (all ($.Values.kubeApplier.image.source).date) }}
{{- $partition := regexFind "^(us-gov-|cn-|eusc-|us-iso-|us-isob-|eu-isoe-|us-isof-)" $.Values.global.aws_region | get (dict "us-gov-" "aws-us-gov" "cn-" "aws-cn" "eusc-" "aws-eusc" "us-iso-" "aws-iso" "us-isob-" "aws-iso-b" "eu-isoe-" "aws-iso-e" "us-isof-" "aws-iso-f") | default "aws" }}
{{- $args := printf "arn:%s:dynamodb:%s:%s:table/%s-specs" $partition $.Values.global.aws_region $.Values.global.rc_aws_account_id $.Values.global.cluster_name }}
{{- $args2 := printf "arn:%s:dynamodb:%s:%s:table/%s-status" $partition $.Values.global.aws_region $.Values.global.rc_aws_account_id $.Values.global.cluster_name }}
{{- $registry := ternary (printf "%s/" $.Values.kubeApplier.image.registry) "" (all $.Values.kubeApplier.image.registry) }}
{{- $tag := ternary (printf ":%s" (default "" $.Values.kubeApplier.image.tag)) "" (all $.Values.kubeApplier.image.tag) }}
{{- $digest := ternary (printf "@%s" (default "" $.Values.kubeApplier.image.digest)) "" (all $.Values.kubeApplier.image.digest) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ toJson (or $.Values.fullnameOverride $.Values.nameOverride "kube-applier") }}
  namespace: {{ toJson $.Release.Namespace }}
  {{- if $.Values.kubeApplier.config.messaging }}
  annotations:
    image-variant.fleetc.dev/aws.messaging: {{ toJson $.Values.kubeApplier.config.messaging }}
  {{- end }}
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: {{ toJson (or $.Values.nameOverride "kube-applier") }}
spec:
  replicas: {{ toJson $.Values.kubeApplier.deployment.replicas }}
  selector:
    matchLabels:
      app.kubernetes.io/instance: {{ toJson $.Release.Name }}
      app.kubernetes.io/name: {{ toJson (or $.Values.nameOverride "kube-applier") }}
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      {{- if any $.Values.kubeApplier.deployment.podAnnotations $hasSource }}
      annotations:
        {{- range $key, $item := $.Values.kubeApplier.deployment.podAnnotations }}
        {{- if not (all $hasSource (eq $key "source.fleetc.dev/kube-applier")) }}
        {{ toJson $key }}: {{ toJson $item }}
        {{- end }}
        {{- end }}
        {{- if $hasSource }}
        source.fleetc.dev/kube-applier: {{ toJson (printf "%s%s" ($.Values.kubeApplier.image.source).commit $date) }}
        {{- end }}
      {{- end }}
      labels:
        {{- range $key2, $item2 := $.Values.kubeApplier.deployment.podLabels }}
        {{- if not (any (eq $key2 "app.kubernetes.io/name") (eq $key2 "app.kubernetes.io/instance")) }}
        {{ toJson $key2 }}: {{ toJson $item2 }}
        {{- end }}
        {{- end }}
        app.kubernetes.io/name: {{ toJson (or $.Values.nameOverride "kube-applier") }}
        app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    spec:
      {{- if not (kindIs "invalid" $.Values.kubeApplier.deployment.affinity) }}
      affinity: {{ toJson $.Values.kubeApplier.deployment.affinity }}
      {{- end }}
      containers:
        - name: kube-applier
          args:
            - {{ toJson (printf "--management-cluster=%s" $.Values.global.cluster_name) }}
            - {{ toJson (printf "--aws-region=%s" $.Values.global.aws_region) }}
            - {{ toJson (printf "--namespace=%s" $.Release.Namespace) }}
            - {{ toJson (printf "--specs-table=%s" $args) }}
            - {{ toJson (printf "--status-table=%s" $args2) }}
            - {{ toJson (printf "--metrics-listen-address=%s" $.Values.kubeApplier.config.metricsListenAddress) }}
            - {{ toJson (printf "--healthz-listen-address=%s" $.Values.kubeApplier.config.healthzListenAddress) }}
            - {{ toJson (printf "--leader-election-id=%s" $.Values.kubeApplier.config.leaderElectionId) }}
            - {{ toJson (printf "--log-verbosity=%s" (toJson $.Values.kubeApplier.config.logVerbosity)) }}
            - {{ toJson (printf "--exit-on-panic=%s" (toJson $.Values.kubeApplier.config.exitOnPanic)) }}
            {{- if $.Values.kubeApplier.config.sqsQueueUrl }}
            - {{ toJson (printf "--sqs-queue-url=%s" $.Values.kubeApplier.config.sqsQueueUrl) }}
            {{- end }}
            {{- if $.Values.kubeApplier.config.awsEndpointUrl }}
            - {{ toJson (printf "--aws-endpoint-url=%s" $.Values.kubeApplier.config.awsEndpointUrl) }}
            {{- end }}
            {{- if $.Values.kubeApplier.config.fullResyncPeriod }}
            - {{ toJson (printf "--full-resync-period=%s" $.Values.kubeApplier.config.fullResyncPeriod) }}
            {{- end }}
            {{- if $.Values.kubeApplier.config.dynamoPollInterval }}
            - {{ toJson (printf "--dynamo-poll-interval=%s" $.Values.kubeApplier.config.dynamoPollInterval) }}
            {{- end }}
            {{- if $.Values.kubeApplier.config.dynamoRelistInterval }}
            - {{ toJson (printf "--dynamo-relist-interval=%s" $.Values.kubeApplier.config.dynamoRelistInterval) }}
            {{- end }}
            {{- if $.Values.kubeApplier.config.dynamoLookbackMax }}
            - {{ toJson (printf "--dynamo-max-lookback=%s" $.Values.kubeApplier.config.dynamoLookbackMax) }}
            {{- end }}
            {{- range default (list) $.Values.kubeApplier.deployment.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          {{- if not (kindIs "invalid" $.Values.kubeApplier.deployment.extraEnv) }}
          env: {{ toJson $.Values.kubeApplier.deployment.extraEnv }}
          {{- end }}
          image: {{ toJson (printf "%s%s%s%s" $registry $.Values.kubeApplier.image.repository $tag $digest) }}
          {{- if not (kindIs "invalid" $.Values.kubeApplier.image.pullPolicy) }}
          imagePullPolicy: {{ toJson $.Values.kubeApplier.image.pullPolicy }}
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
              containerPort: {{ toJson (atoi (regexFind "[0-9]{0,9}$" $.Values.kubeApplier.config.metricsListenAddress)) }}
              protocol: TCP
            - name: healthz
              containerPort: {{ toJson (atoi (regexFind "[0-9]{0,9}$" $.Values.kubeApplier.config.healthzListenAddress)) }}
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
          resources: {{ toJson $.Values.kubeApplier.deployment.resources }}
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
      {{- if not (kindIs "invalid" $.Values.kubeApplier.deployment.imagePullSecrets) }}
      imagePullSecrets: {{ toJson $.Values.kubeApplier.deployment.imagePullSecrets }}
      {{- end }}
      {{- if not (kindIs "invalid" $.Values.kubeApplier.deployment.nodeSelector) }}
      nodeSelector: {{ toJson $.Values.kubeApplier.deployment.nodeSelector }}
      {{- end }}
      {{- if not (kindIs "invalid" $.Values.kubeApplier.deployment.priorityClassName) }}
      priorityClassName: {{ toJson $.Values.kubeApplier.deployment.priorityClassName }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: {{ toJson $.Values.kubeApplier.serviceAccount.name }}
      {{- if not (kindIs "invalid" $.Values.kubeApplier.deployment.tolerations) }}
      tolerations: {{ toJson $.Values.kubeApplier.deployment.tolerations }}
      {{- end }}
      volumes:
        - name: tmp
          emptyDir: {}
