apiVersion: v1
kind: Service
metadata:
  name: {{ or $.Values.fullnameOverride $.Values.nameOverride "kube-applier" | toJson }}
  namespace: {{ $.Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: {{ default "kube-applier" $.Values.nameOverride | toJson }}
spec:
  ports:
    - name: metrics
      port: {{ atoi (regexFind "[0-9]{0,9}$" $.Values.kubeApplier.config.metricsListenAddress) | toJson }}
      protocol: TCP
      targetPort: metrics
    - name: healthz
      port: {{ atoi (regexFind "[0-9]{0,9}$" $.Values.kubeApplier.config.healthzListenAddress) | toJson }}
      protocol: TCP
      targetPort: healthz
  selector:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: {{ default "kube-applier" $.Values.nameOverride | toJson }}
  type: ClusterIP
