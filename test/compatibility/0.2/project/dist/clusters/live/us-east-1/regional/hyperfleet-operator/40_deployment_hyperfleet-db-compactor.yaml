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
                  name: dsn
                  key: dsn
          image: registry.example.com/operator@sha256:2222222222222222222222222222222222222222222222222222222222222222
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
