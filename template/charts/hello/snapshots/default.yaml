apiVersion: v1
kind: ServiceAccount
metadata:
  name: hello
  namespace: hello
  labels:
    app.kubernetes.io/instance: hello
    app.kubernetes.io/name: hello
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: hello
  namespace: hello
  labels:
    app.kubernetes.io/instance: hello
    app.kubernetes.io/name: hello
data:
  GREETING: Hello
immutable: false
---
apiVersion: v1
kind: Service
metadata:
  name: hello
  namespace: hello
  labels:
    app.kubernetes.io/instance: hello
    app.kubernetes.io/name: hello
spec:
  ports:
    - name: http
      port: 8080
      protocol: TCP
      targetPort: http
  selector:
    app.kubernetes.io/instance: hello
    app.kubernetes.io/name: hello
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: hello
  namespace: hello
  labels:
    app.kubernetes.io/instance: hello
    app.kubernetes.io/name: hello
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: hello
      app.kubernetes.io/name: hello
  template:
    metadata:
      annotations:
        checksum/settings: "9708793cd53752aafe11ceec2f53d3cfc06754ab56ec0a9459bf3f46e27d1c13"
      labels:
        app.kubernetes.io/instance: hello
        app.kubernetes.io/name: hello
    spec:
      containers:
        - name: server
          args:
            - --port=8080
          envFrom:
            - configMapRef:
                name: hello
          image: registry.example.com/platform/hello:1.0.0
          ports:
            - name: http
              containerPort: 8080
              protocol: TCP
          readinessProbe:
            httpGet:
              path: /
              port: http
          resources:
            requests:
              cpu: 10m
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
      serviceAccountName: hello
      volumes:
        - name: tmp
          emptyDir: {}
