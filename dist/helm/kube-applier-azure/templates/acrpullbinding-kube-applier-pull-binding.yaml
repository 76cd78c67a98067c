apiVersion: acrpull.microsoft.com/v1beta2
kind: AcrPullBinding
metadata:
  name: kube-applier-pull-binding
  namespace: {{ $.Release.Namespace | toJson }}
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  acr:
    environment: PublicCloud
    scope: {{ printf "repository:%s:pull" (regexReplaceAll "^((?s:.*?))([@:][^\\n\\r\\x{2028}\\x{2029}]*)"
        (regexReplaceAll "^((?s:.*?))(^[^/]*/?)" $.Values.deployment.imageName "${1}") "${1}") | toJson }}
    server: {{ regexReplaceAll "^((?s:.*?))(/[^\\n\\r\\x{2028}\\x{2029}]*)" $.Values.deployment.imageName "${1}" | toJson }}
  auth:
    workloadIdentity:
      clientID: {{ $.Values.pullBinding.workloadIdentityClientId | toJson }}
      serviceAccountRef: {{ $.Values.serviceAccount.name | toJson }}
      tenantID: {{ $.Values.pullBinding.workloadIdentityTenantId | toJson }}
  serviceAccountName: {{ $.Values.serviceAccount.name | toJson }}
