apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: fleet.production.us-east-1
  namespace: argocd
spec:
  destination:
    namespace: argocd
    server: https://kubernetes.default.svc
  project: default
  source:
    path: dist/argocd/production/us-east-1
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
