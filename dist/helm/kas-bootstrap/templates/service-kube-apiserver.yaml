apiVersion: v1
kind: Service
metadata:
  name: kube-apiserver
  namespace: {{ toJson $.Release.Namespace }}
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: kas-bootstrap
spec:
  ports:
    - name: client
      port: {{ toJson $.Values.apiServer.port }}
      protocol: TCP
      targetPort: client
  selector:
    app: kube-apiserver
