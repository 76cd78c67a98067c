apiVersion: v1
kind: Service
metadata:
  name: kube-applier-metrics
  namespace: {{ $.Release.Namespace | toJson }}
  labels:
    app: kube-applier
    port: metrics
spec:
  ports:
    - name: metrics
      port: 8081
      protocol: TCP
      targetPort: 8081
  selector:
    app: kube-applier
