apiVersion: apps/v1
kind: Deployment
metadata:
  name: kube-applier
  namespace: kube-applier
  annotations:
    image-variant.fleetc.dev/aws.messaging: sqs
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
      labels:
        app.kubernetes.io/instance: kube-applier
        app.kubernetes.io/name: kube-applier
    spec:
      containers:
        - name: kube-applier
          args:
            - --management-cluster=mc01
            - --aws-region=us-east-1
            - --namespace=kube-applier
            - --specs-table=arn:aws:dynamodb:us-east-1:012345678901:table/mc01-specs
            - --status-table=arn:aws:dynamodb:us-east-1:012345678901:table/mc01-status
            - --metrics-listen-address=:8081
            - --healthz-listen-address=:8083
            - --leader-election-id=kube-applier
            - --log-verbosity=4
            - --exit-on-panic=true
            - --sqs-queue-url=https://sqs.us-east-1.amazonaws.com/444455556666/mc01-specs-notifications
          image: registry.example.com/kube-applier@sha256:1111111111111111111111111111111111111111111111111111111111111111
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
              containerPort: 8081
              protocol: TCP
            - name: healthz
              containerPort: 8083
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
      serviceAccountName: kube-applier
      volumes:
        - name: tmp
          emptyDir: {}
