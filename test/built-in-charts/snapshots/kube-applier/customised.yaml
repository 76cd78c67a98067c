apiVersion: v1
kind: Namespace
metadata:
  name: kube-applier
  labels:
    app.kubernetes.io/instance: kube-applier
    app.kubernetes.io/name: kube-applier
spec: {}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: renamed
  labels:
    app.kubernetes.io/instance: kube-applier
    app.kubernetes.io/name: kube-applier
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
      - delete
  - apiGroups:
      - "*"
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
  name: renamed
  labels:
    app.kubernetes.io/instance: kube-applier
    app.kubernetes.io/name: kube-applier
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: renamed
subjects:
  - kind: ServiceAccount
    name: applier
    namespace: kube-applier
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: applier
  namespace: kube-applier
  labels:
    app.kubernetes.io/instance: kube-applier
    app.kubernetes.io/name: kube-applier
automountServiceAccountToken: true
---
apiVersion: v1
kind: Service
metadata:
  name: renamed
  namespace: kube-applier
  labels:
    app.kubernetes.io/instance: kube-applier
    app.kubernetes.io/name: kube-applier
spec:
  ports:
    - name: metrics
      port: 9000
      protocol: TCP
      targetPort: metrics
    - name: healthz
      port: 9001
      protocol: TCP
      targetPort: healthz
  selector:
    app.kubernetes.io/instance: kube-applier
    app.kubernetes.io/name: kube-applier
  type: ClusterIP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: renamed
  namespace: kube-applier
  annotations:
    image-variant.fleetc.dev/aws.messaging: streams
  labels:
    app.kubernetes.io/instance: kube-applier
    app.kubernetes.io/name: kube-applier
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: kube-applier
      app.kubernetes.io/name: kube-applier
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      annotations:
        source.fleetc.dev/kube-applier: "0f1e2d3 2026-01-31"
        summary: "{{ $labels.pod }} down"
      labels:
        app.kubernetes.io/instance: kube-applier
        app.kubernetes.io/name: kube-applier
        team: fleet
    spec:
      containers:
        - name: kube-applier
          args:
            - --management-cluster=mc01
            - --aws-region=us-east-1
            - --namespace=kube-applier
            - --specs-table=arn:aws:dynamodb:us-east-1:012345678901:table/mc01-specs
            - --status-table=arn:aws:dynamodb:us-east-1:012345678901:table/mc01-status
            - --metrics-listen-address=0.0.0.0:9000
            - "--healthz-listen-address=[::]:9001"
            - --leader-election-id=kube-applier
            - --log-verbosity=4
            - --exit-on-panic=true
          image: registry.example.com/hyperfleet/kube-applier-aws:v1.4.0@sha256:1111111111111111111111111111111111111111111111111111111111111111
          imagePullPolicy: IfNotPresent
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
              containerPort: 9000
              protocol: TCP
            - name: healthz
              containerPort: 9001
              protocol: TCP
          readinessProbe:
            failureThreshold: 3
            httpGet:
              path: /healthz
              port: healthz
            initialDelaySeconds: 5
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: "2"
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
      imagePullSecrets:
        - name: registry
      nodeSelector:
        pool: infra
      priorityClassName: system-cluster-critical
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: applier
      tolerations:
        - key: infra
          operator: Exists
      volumes:
        - name: tmp
          emptyDir: {}
