apiVersion: v1
kind: Service
metadata:
  name: hyperfleet-operator
  namespace: {{ $.Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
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
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: hyperfleet-operator
