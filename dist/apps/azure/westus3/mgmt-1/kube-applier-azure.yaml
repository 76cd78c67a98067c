app:
  name: kube-applier-azure
  namespace: kube-applier
  annotations:
    argocd.argoproj.io/compare-options: ServerSideDiff=true
  application: kube-applier-azure
  guard: "71c16a797bab"
  path: clusters/azure/westus3/mgmt-1/kube-applier-azure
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
