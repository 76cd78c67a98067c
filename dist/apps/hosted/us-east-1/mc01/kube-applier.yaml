app:
  name: kube-applier
  namespace: kube-applier
  application: kube-applier
  guard: b62a98db6c36
  path: clusters/hosted/us-east-1/mc01/kube-applier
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
