app:
  name: hcp-next
  namespace: clusters-next
  application: hcp-next
  guard: "90b196ef22ee"
  path: clusters/hosted/us-east-1/mc01/hcp-next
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
