app:
  name: hcp-demo
  namespace: clusters-demo
  application: hcp-demo
  guard: ed1e3348ac41
  path: clusters/hosted/us-east-1/mc01/hcp-demo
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
