apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  namespace: earlier
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
spec:
  template:
    spec:
      containers:
        - name: main
          image: registry.example.com/migrate:1
      restartPolicy: Never
      serviceAccountName: migrate
