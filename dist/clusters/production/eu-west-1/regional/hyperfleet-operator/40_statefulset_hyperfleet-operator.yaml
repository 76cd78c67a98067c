apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: hyperfleet-operator
  namespace: hyperfleet
  annotations:
    fleetc.dev/owns: spec.updateStrategy
    image-variant.fleetc.dev/aws.messaging: sqs
  labels:
    app.kubernetes.io/instance: hyperfleet-operator
    app.kubernetes.io/name: hyperfleet-operator
spec:
  podManagementPolicy: Parallel
  replicas: 3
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
            - --aws-region=eu-west-1
            - --base-domain=eu-west-1.production.example.com
            - --health-probe-bind-address=:8081
            - --sqs-status-queue-url-prefix=https://sqs.eu-west-1.amazonaws.com/222200000001/regional-hyperfleet-operator-
          env:
            - name: POSTGRES_DSN
              valueFrom:
                secretKeyRef:
                  name: hyperfleet-db-dsn
                  key: dsn
            - name: REPLICA_COUNT
              value: "3"
          image: registry.example.com/hyperfleet/hyperfleet-operator:v0.9.2@sha256:2222222222222222222222222222222222222222222222222222222222222222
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
  updateStrategy:
    rollingUpdate:
      partition: 0
    type: RollingUpdate
