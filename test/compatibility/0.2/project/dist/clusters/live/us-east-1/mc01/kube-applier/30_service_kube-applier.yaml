apiVersion: v1
kind: Service
metadata:
  name: kube-applier
  namespace: kube-applier
  labels:
    app.kubernetes.io/instance: kube-applier
    app.kubernetes.io/name: kube-applier
spec:
  ports:
    - name: metrics
      port: 8081
      protocol: TCP
      targetPort: metrics
    - name: healthz
      port: 8083
      protocol: TCP
      targetPort: healthz
  selector:
    app.kubernetes.io/instance: kube-applier
    app.kubernetes.io/name: kube-applier
  type: ClusterIP
