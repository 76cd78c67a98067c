apiVersion: v1
kind: ConfigMap
metadata:
  name: queues-mail
  namespace: queues
data:
  flags: --queue=mail --port=8080
  hash: "00d8d3f11739d2f3537099982b4674c29fc59a8fda350fca1379613adbb09119"
  owner: one-queues
