apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: earlier
spec:
  accessModes:
    - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
