app:
  name: old
  namespace: old
  application: old
  decommission: true
  guard: b26bb6df0076
  path: clusters/test/one/mc01/old
  project: default
  syncPolicy:
    automated:
      allowEmpty: true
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
