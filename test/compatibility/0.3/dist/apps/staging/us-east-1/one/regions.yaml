app:
  name: regions
  namespace: regions
  application: regions
  path: clusters/staging/us-east-1/one/regions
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
