apiVersion: v1
kind: Service
metadata:
  name: hyperfleet-operator
  namespace: hyperfleet
  labels:
    app.kubernetes.io/instance: hyperfleet-operator
    app.kubernetes.io/name: hyperfleet-operator
spec:
  clusterIP: None
  ports:
    - name: health
      port: 8081
      protocol: TCP
      targetPort: health
  selector:
    app.kubernetes.io/component: operator
    app.kubernetes.io/instance: hyperfleet-operator
    app.kubernetes.io/name: hyperfleet-operator
