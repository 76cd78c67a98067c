app:
  name: kube-applier
  namespace: kube-applier
  application: kube-applier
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
      limit: -1
      refresh: true
    syncOptions:
      - ServerSideApply=true
      - CreateNamespace=true
