apiVersion: acrpull.microsoft.com/v1beta2
kind: AcrPullBinding
metadata:
  name: kube-applier-pull-binding
  namespace: kube-applier
  annotations:
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  acr:
    environment: PublicCloud
    scope: repository:kube-applier:pull
    server: examplefleet.azurecr.io
  auth:
    workloadIdentity:
      clientID: "33333333-3333-4333-8333-333333333333"
      serviceAccountRef: kube-applier
      tenantID: "22222222-2222-4222-8222-222222222222"
  serviceAccountName: kube-applier
