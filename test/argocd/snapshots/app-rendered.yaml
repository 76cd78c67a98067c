app:
  name: hyperfleet-operator
  namespace: hyperfleet
  application: hyperfleet-operator
  guard: "473af599c0db"
  path: clusters/production/us-east-1/regional/hyperfleet-operator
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
