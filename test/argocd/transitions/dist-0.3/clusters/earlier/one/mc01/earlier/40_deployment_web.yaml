apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: earlier
spec:
  replicas: 3
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: web
          envFrom:
            - configMapRef:
                name: config
          image: registry.example.com/web:1
          resources:
            requests:
              cpu: 10m
      serviceAccountName: web
