apiVersion: v1
kind: ServiceAccount
metadata:
  name: migrate
  namespace: earlier
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-weight: "-1"
