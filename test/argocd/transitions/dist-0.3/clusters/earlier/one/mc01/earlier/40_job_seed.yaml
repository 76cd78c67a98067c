apiVersion: batch/v1
kind: Job
metadata:
  name: seed
  namespace: earlier
  annotations:
    helm.sh/hook: post-install
spec:
  template:
    spec:
      containers:
        - name: main
          image: registry.example.com/seed:1
      restartPolicy: Never
      serviceAccountName: web
