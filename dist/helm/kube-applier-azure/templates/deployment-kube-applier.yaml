{{- include "fleetc.v1.dropNulls" (list $.Values) }}
{{- $date := ternary (printf " %s" (default "" ($.Values.deployment.imageSource).date)) "" (all ($.Values.deployment.imageSource).date) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kube-applier
  namespace: {{ toJson $.Release.Namespace }}
  labels:
    app: kube-applier
spec:
  progressDeadlineSeconds: 600
  replicas: {{ toJson $.Values.deployment.replicas }}
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: kube-applier
  strategy:
    rollingUpdate:
      maxSurge: "25%"
      maxUnavailable: "25%"
    type: RollingUpdate
  template:
    metadata:
      {{- if not (kindIs "invalid" $.Values.deployment.imageSource) }}
      annotations:
        source.fleetc.dev/kube-applier: {{ toJson (printf "%s%s" ($.Values.deployment.imageSource).commit $date) }}
      {{- end }}
      labels:
        app: kube-applier
        azure.workload.identity/use: "true"
    spec:
      containers:
        - name: kube-applier
          args:
            - {{ toJson (printf "--management-cluster=%s" $.Values.managementCluster) }}
            - {{ toJson (printf "--cosmos-name=%s" $.Values.cosmosDB.databaseName) }}
            - {{ toJson (printf "--cosmos-url=%s" $.Values.cosmosDB.endpoint) }}
            - {{ toJson (printf "--cosmos-container=%s" $.Values.cosmosDB.containerName) }}
            - {{ toJson (printf "--namespace=%s" $.Release.Namespace) }}
            {{- range default (list) $.Values.deployment.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          env:
            - name: AZURE_TOKEN_CREDENTIALS
              value: WorkloadIdentityCredential
            {{- range default (list) $.Values.deployment.extraEnv }}
            - {{ toJson . }}
            {{- end }}
          image: {{ toJson $.Values.deployment.imageName }}
          imagePullPolicy: Always
          ports:
            - name: healthz
              containerPort: 8083
              protocol: TCP
            - name: metrics
              containerPort: 8081
              protocol: TCP
          readinessProbe:
            httpGet:
              path: /healthz
              port: healthz
            initialDelaySeconds: 5
            periodSeconds: 10
          {{- if not (kindIs "invalid" $.Values.deployment.resources) }}
          resources: {{ toJson $.Values.deployment.resources }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
            runAsGroup: 65532
            runAsNonRoot: true
            runAsUser: 65532
            seccompProfile:
              type: RuntimeDefault
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      {{- if $.Values.deployment.priorityClassName }}
      priorityClassName: {{ toJson $.Values.deployment.priorityClassName }}
      {{- end }}
      restartPolicy: Always
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: {{ toJson $.Values.serviceAccount.name }}
      terminationGracePeriodSeconds: 30
      {{- if $.Values.deployment.zoneCount }}
      topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app: kube-applier
          maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
        - labelSelector:
            matchLabels:
              app: kube-applier
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
      {{- else }}
      topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app: kube-applier
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
      {{- end }}
      volumes:
        - name: tmp
          emptyDir: {}
