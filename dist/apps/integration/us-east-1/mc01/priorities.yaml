app:
  name: priorities
  namespace: kube-system
  application: priorities
  guard: "477289b505e3"
  path: clusters/integration/us-east-1/mc01/priorities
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
