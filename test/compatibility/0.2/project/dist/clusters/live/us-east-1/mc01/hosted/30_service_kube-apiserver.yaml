apiVersion: v1
kind: Service
metadata:
  name: kube-apiserver
  namespace: hosted
  labels:
    app.kubernetes.io/instance: hosted
    app.kubernetes.io/name: kas-bootstrap
spec:
  ports:
    - name: client
      port: 6443
      protocol: TCP
      targetPort: client
  selector:
    app: kube-apiserver
