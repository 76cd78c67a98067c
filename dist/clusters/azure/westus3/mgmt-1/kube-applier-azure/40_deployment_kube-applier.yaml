apiVersion: apps/v1
kind: Deployment
metadata:
  name: kube-applier
  namespace: kube-applier
  labels:
    app: kube-applier
spec:
  progressDeadlineSeconds: 600
  replicas: 2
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
      labels:
        app: kube-applier
        azure.workload.identity/use: "true"
    spec:
      containers:
        - name: kube-applier
          args:
            - --management-cluster=/providers/microsoft.redhatopenshift/stamps/1/managementclusters/default
            - --cosmos-name=fleet-usw3
            - --cosmos-url=https://fleet-usw3.documents.azure.com:443/
            - --cosmos-container=Manifests-MC-1
            - --namespace=kube-applier
          env:
            - name: AZURE_TOKEN_CREDENTIALS
              value: WorkloadIdentityCredential
          image: examplefleet.azurecr.io/kube-applier@sha256:3333333333333333333333333333333333333333333333333333333333333333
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
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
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
      priorityClassName: service-lifecycle-critical
      restartPolicy: Always
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: kube-applier
      terminationGracePeriodSeconds: 30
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
      volumes:
        - name: tmp
          emptyDir: {}
