{{- include "fleetc.v1.dropNulls" (list $.Values) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kube-applier
  namespace: {{ $.Release.Namespace | toJson }}
  labels:
    app: kube-applier
spec:
  progressDeadlineSeconds: 600
  replicas: {{ $.Values.deployment.replicas | toJson }}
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
        source.fleetc.dev/kube-applier: {{ printf "%s%s" ($.Values.deployment.imageSource).commit (ternary
            (printf " %s" (default "" ($.Values.deployment.imageSource).date)) "" (all ($.Values.deployment.imageSource).date)) |
            toJson }}
      {{- end }}
      labels:
        app: kube-applier
        azure.workload.identity/use: "true"
    spec:
      containers:
        - name: kube-applier
          args:
            - {{ printf "--management-cluster=%s" $.Values.managementCluster | toJson }}
            - {{ printf "--cosmos-name=%s" $.Values.cosmosDB.databaseName | toJson }}
            - {{ printf "--cosmos-url=%s" $.Values.cosmosDB.endpoint | toJson }}
            - {{ printf "--cosmos-container=%s" $.Values.cosmosDB.containerName | toJson }}
            - {{ printf "--namespace=%s" $.Release.Namespace | toJson }}
            {{- range $.Values.deployment.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          env:
            - name: AZURE_TOKEN_CREDENTIALS
              value: WorkloadIdentityCredential
            {{- range $.Values.deployment.extraEnv }}
            - {{ toJson . }}
            {{- end }}
          image: {{ $.Values.deployment.imageName | toJson }}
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
          resources: {{ $.Values.deployment.resources | toJson }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
            readOnlyRootFilesystem: true
            runAsGroup: 65532
            runAsNonRoot: true
            runAsUser: 65532
            seccompProfile:
              type: RuntimeDefault
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      {{- with $.Values.deployment.priorityClassName }}
      priorityClassName: {{ . | toJson }}
      {{- end }}
      restartPolicy: Always
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: {{ $.Values.serviceAccount.name | toJson }}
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
