app:
  name: kube-applier
  namespace: kube-applier
  annotations:
    argocd.argoproj.io/compare-options: ServerSideDiff=true
  application: kube-applier
  guard: "47ce830d02bd"
  path: clusters/production/us-east-1/mc02/kube-applier
  project: default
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
      - CreateNamespace=true
