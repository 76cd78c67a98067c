apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: fleet.azure.westus3
  namespace: argocd
spec:
  destination:
    namespace: argocd
    server: https://kubernetes.default.svc
  project: default
  source:
    path: dist/argocd/azure/westus3
    repoURL: https://git.example.com/platform/fleet.git
    targetRevision: HEAD
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    retry:
      backoff:
        duration: 5s
        factor: 2
        maxDuration: 1m
      limit: 10
      refresh: true
    syncOptions:
      - ServerSideApply=true
