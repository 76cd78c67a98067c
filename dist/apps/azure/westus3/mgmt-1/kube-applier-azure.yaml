app:
  name: kube-applier-azure
  namespace: kube-applier
  application: kube-applier-azure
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
      limit: -1
      refresh: true
    syncOptions:
      - ServerSideApply=true
      - CreateNamespace=true
