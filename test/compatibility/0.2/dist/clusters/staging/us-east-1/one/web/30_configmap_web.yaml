apiVersion: v1
kind: ConfigMap
metadata:
  name: web
  namespace: web
data:
  greeting: hello
