{{- $repository := regexReplaceAll "^((?s:.*?))([@:][^\\n\\r\\x{2028}\\x{2029}]*)" (regexReplaceAll "^((?s:.*?))(^[^/]*/?)" $.Values.deployment.imageName "${1}") "${1}" }}
apiVersion: acrpull.microsoft.com/v1beta2
kind: AcrPullBinding
metadata:
  name: kube-applier-pull-binding
  namespace: {{ toJson $.Release.Namespace }}
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  acr:
    environment: PublicCloud
    scope: {{ toJson (printf "repository:%s:pull" $repository) }}
    server: {{ toJson (regexReplaceAll "^((?s:.*?))(/[^\\n\\r\\x{2028}\\x{2029}]*)" $.Values.deployment.imageName "${1}") }}
  auth:
    workloadIdentity:
      clientID: {{ toJson $.Values.pullBinding.workloadIdentityClientId }}
      serviceAccountRef: {{ toJson $.Values.serviceAccount.name }}
      tenantID: {{ toJson $.Values.pullBinding.workloadIdentityTenantId }}
  serviceAccountName: {{ toJson $.Values.serviceAccount.name }}
