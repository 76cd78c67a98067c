apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ toJson $.Release.Name }}
  namespace: {{ toJson $.Release.Namespace }}
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: worker
spec:
  replicas: {{ toJson $.Values.replicas }}
  selector:
    matchLabels:
      app.kubernetes.io/instance: {{ toJson $.Release.Name }}
      app.kubernetes.io/name: worker
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: {{ toJson $.Release.Name }}
        app.kubernetes.io/name: worker
    spec:
      containers:
        - name: worker
          args:{{ if not $.Values.queues }} []{{ end }}
            {{- range $queue := $.Values.queues }}
            - {{ toJson (printf "--queue=%s" (upper (replace "ß" "SS" $queue))) }}
            {{- end }}
          image: {{ toJson $.Values.image }}
          {{- if not (kindIs "invalid" $.Values.resources) }}
          resources: {{ toJson $.Values.resources }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: {{ toJson $.Release.Name }}
      volumes:
        - name: tmp
          emptyDir: {}
