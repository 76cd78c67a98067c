app:
  name: kube-applier
  namespace: kube-applier
  application: kube-applier
  guard: "11880b0e34e2"
  path: clusters/integration/us-east-1/mc01/kube-applier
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
