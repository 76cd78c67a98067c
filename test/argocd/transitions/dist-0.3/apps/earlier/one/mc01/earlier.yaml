app:
  name: earlier
  namespace: earlier
  application: earlier
  path: clusters/earlier/one/mc01/earlier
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
