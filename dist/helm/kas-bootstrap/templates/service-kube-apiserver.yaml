apiVersion: v1
kind: Service
metadata:
  name: kube-apiserver
  namespace: {{ $.Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: kas-bootstrap
spec:
  ports:
    - name: client
      port: {{ $.Values.apiServer.port | toJson }}
      protocol: TCP
      targetPort: client
  selector:
    app: kube-apiserver
