apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kube-applier
rules:
  - apiGroups:
      - ""
    resources:
      - namespaces
      - secrets
      - configmaps
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - hypershift.openshift.io
    resources:
      - "*"
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - certificates.hypershift.openshift.io
    resources:
      - "*"
      - certificatesigningrequestapprovals
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - certificates.k8s.io
    resources:
      - certificatesigningrequests
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - secrets-store.csi.x-k8s.io
    resources:
      - secretproviderclasses
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - secret-sync.x-k8s.io
    resources:
      - secretsyncs
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - cluster.open-cluster-management.io
    resources:
      - managedclusters
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - velero.io
    resources:
      - schedules
      - backups
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - mgmtagent.aro-hcp.azure.com
    resources:
      - capacityreports
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kube-applier
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kube-applier
subjects:
  - kind: ServiceAccount
    name: kube-applier
    namespace: kube-applier
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: leader-election
  namespace: kube-applier
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-applier-leader-election
  namespace: kube-applier
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: leader-election
subjects:
  - kind: ServiceAccount
    name: kube-applier
    namespace: kube-applier
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kube-applier
  namespace: kube-applier
  annotations:
    azure.workload.identity/client-id: "11111111-1111-4111-8111-111111111111"
    azure.workload.identity/tenant-id: "22222222-2222-4222-8222-222222222222"
---
apiVersion: v1
kind: Service
metadata:
  name: kube-applier-metrics
  namespace: kube-applier
  labels:
    app: kube-applier
    port: metrics
spec:
  ports:
    - name: metrics
      port: 8081
      protocol: TCP
      targetPort: 8081
  selector:
    app: kube-applier
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kube-applier
  namespace: kube-applier
  labels:
    app: kube-applier
spec:
  progressDeadlineSeconds: 600
  replicas: 1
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
            - --management-cluster=/providers/microsoft.redhatopenshift/stamps/7/managementclusters/default
            - --cosmos-name=fleet-usw3
            - --cosmos-url=https://fleet-usw3.documents.azure.com:443/
            - --cosmos-container=Manifests-MC-7
            - --namespace=kube-applier
          env:
            - name: AZURE_TOKEN_CREDENTIALS
              value: WorkloadIdentityCredential
          image: examplefleet.azurecr.io/team/kube-applier:v1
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
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
      volumes:
        - name: tmp
          emptyDir: {}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kube-applier
  namespace: kube-applier
spec:
  minAvailable: 0
  selector:
    matchLabels:
      app: kube-applier
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: acrpull.microsoft.com/v1beta2
kind: AcrPullBinding
metadata:
  name: kube-applier-pull-binding
  namespace: kube-applier
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  acr:
    environment: PublicCloud
    scope: repository:team/kube-applier:pull
    server: examplefleet.azurecr.io
  auth:
    workloadIdentity:
      clientID: "33333333-3333-4333-8333-333333333333"
      serviceAccountRef: kube-applier
      tenantID: "22222222-2222-4222-8222-222222222222"
  serviceAccountName: kube-applier
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: kube-applier
  namespace: kube-applier
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  endpoints:
    - interval: 30s
      path: /metrics
      port: metrics
      scheme: http
  namespaceSelector:
    matchNames:
      - kube-applier
  selector:
    matchLabels:
      app: kube-applier
      port: metrics
