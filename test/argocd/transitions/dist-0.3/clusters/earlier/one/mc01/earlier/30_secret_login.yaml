apiVersion: v1
kind: Secret
metadata:
  name: login
  namespace: earlier
stringData:
  token: the-token
  user: the-user
