apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $.Values.kubeApplier.serviceAccount.name | toJson }}
  namespace: {{ $.Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: {{ default "kube-applier" $.Values.nameOverride | toJson }}
automountServiceAccountToken: true
