apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: hyperfleet-operator
  labels:
    app.kubernetes.io/instance: hyperfleet-operator
    app.kubernetes.io/name: hyperfleet-operator
rules:
  - apiGroups:
      - hyperfleet.io
    resources:
      - clusters
      - manifests
      - nodepools
      - placements
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - hyperfleet.io
    resources:
      - clusters/status
      - manifests/status
      - nodepools/status
      - placements/status
    verbs:
      - get
      - update
      - patch
  - apiGroups:
      - hyperfleet.io
    resources:
      - clusters/finalizers
      - manifests/finalizers
      - nodepools/finalizers
    verbs:
      - update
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
      - delete
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - events
    verbs:
      - create
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: hyperfleet-operator
  labels:
    app.kubernetes.io/instance: hyperfleet-operator
    app.kubernetes.io/name: hyperfleet-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: hyperfleet-operator
subjects:
  - kind: ServiceAccount
    name: hyperfleet-operator
    namespace: hyperfleet
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: hyperfleet-operator
  namespace: hyperfleet
  labels:
    app.kubernetes.io/instance: hyperfleet-operator
    app.kubernetes.io/name: hyperfleet-operator
---
apiVersion: v1
kind: Service
metadata:
  name: hyperfleet-operator
  namespace: hyperfleet
  labels:
    app.kubernetes.io/instance: hyperfleet-operator
    app.kubernetes.io/name: hyperfleet-operator
spec:
  clusterIP: None
  ports:
    - name: health
      port: 8081
      protocol: TCP
      targetPort: health
  selector:
    app.kubernetes.io/component: operator
    app.kubernetes.io/instance: hyperfleet-operator
    app.kubernetes.io/name: hyperfleet-operator
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: hyperfleet-db-compactor
  namespace: hyperfleet
  labels:
    app.kubernetes.io/component: compactor
    app.kubernetes.io/instance: hyperfleet-operator
    app.kubernetes.io/name: hyperfleet-operator
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: compactor
      app.kubernetes.io/instance: hyperfleet-operator
      app.kubernetes.io/name: hyperfleet-operator
  strategy:
    type: Recreate
  template:
    metadata:
      labels:
        app.kubernetes.io/component: compactor
        app.kubernetes.io/instance: hyperfleet-operator
        app.kubernetes.io/name: hyperfleet-operator
    spec:
      containers:
        - name: compactor
          args:
            - --interval=5m
            - --retention=24h
            - --metrics-bind-address=:9090
          command:
            - /app/compactor
          env:
            - name: POSTGRES_DSN
              valueFrom:
                secretKeyRef:
                  name: postgres-dsn
                  key: dsn
          image: registry.example.com/hyperfleet/hyperfleet-operator:v0.9.2
          imagePullPolicy: IfNotPresent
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
          resources:
            limits:
              cpu: 100m
              memory: 64Mi
            requests:
              cpu: 50m
              memory: 32Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: hyperfleet-operator
      volumes:
        - name: tmp
          emptyDir: {}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: hyperfleet-operator
  namespace: hyperfleet
  annotations:
    image-variant.fleetc.dev/aws.messaging: streams
  labels:
    app.kubernetes.io/instance: hyperfleet-operator
    app.kubernetes.io/name: hyperfleet-operator
spec:
  podManagementPolicy: Parallel
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/instance: hyperfleet-operator
      app.kubernetes.io/name: hyperfleet-operator
  serviceName: hyperfleet-operator
  template:
    metadata:
      labels:
        app.kubernetes.io/component: operator
        app.kubernetes.io/instance: hyperfleet-operator
        app.kubernetes.io/name: hyperfleet-operator
    spec:
      containers:
        - name: manager
          args:
            - --aws-region=us-east-1
            - --base-domain=example.com
            - --health-probe-bind-address=:8081
          env:
            - name: POSTGRES_DSN
              valueFrom:
                secretKeyRef:
                  name: postgres-dsn
                  key: dsn
            - name: REPLICA_COUNT
              value: "2"
          image: registry.example.com/hyperfleet/hyperfleet-operator:v0.9.2
          imagePullPolicy: IfNotPresent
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
          resources:
            limits:
              cpu: 500m
              memory: 256Mi
            requests:
              cpu: 100m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: hyperfleet-operator
      volumes:
        - name: tmp
          emptyDir: {}
