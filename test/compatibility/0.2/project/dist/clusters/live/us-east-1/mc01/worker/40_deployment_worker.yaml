apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
  namespace: worker
  labels:
    app.kubernetes.io/instance: worker
    app.kubernetes.io/name: worker
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/instance: worker
      app.kubernetes.io/name: worker
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: worker
        app.kubernetes.io/name: worker
    spec:
      containers:
        - name: worker
          args:
            - --queue=MAIL
            - --queue=BILLING
          image: registry.example.com/worker@sha256:3333333333333333333333333333333333333333333333333333333333333333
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
      serviceAccountName: worker
      volumes:
        - name: tmp
          emptyDir: {}
