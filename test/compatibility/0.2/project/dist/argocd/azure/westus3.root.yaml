apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: fleet.azure.westus3
  namespace: argocd
spec:
  destination:
    namespace: argocd
    server: https://kubernetes.default.svc
  project: platform
  source:
    path: fleet/dist/argocd/azure/westus3
    repoURL: https://git.example.com/platform/fleet.git
    targetRevision: main
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    retry:
      backoff:
        duration: 5s
        factor: 2
        maxDuration: 1m
      limit: -1
      refresh: true
    syncOptions:
      - ServerSideApply=true
