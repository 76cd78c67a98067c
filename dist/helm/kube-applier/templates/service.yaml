apiVersion: v1
kind: Service
metadata:
  name: {{ toJson (or $.Values.fullnameOverride $.Values.nameOverride "kube-applier") }}
  namespace: {{ toJson $.Release.Namespace }}
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: {{ toJson (or $.Values.nameOverride "kube-applier") }}
spec:
  ports:
    - name: metrics
      port: {{ toJson (atoi (regexFind "[0-9]{0,9}$" $.Values.kubeApplier.config.metricsListenAddress)) }}
      protocol: TCP
      targetPort: metrics
    - name: healthz
      port: {{ toJson (atoi (regexFind "[0-9]{0,9}$" $.Values.kubeApplier.config.healthzListenAddress)) }}
      protocol: TCP
      targetPort: healthz
  selector:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: {{ toJson (or $.Values.nameOverride "kube-applier") }}
  type: ClusterIP
