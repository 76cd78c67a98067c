app:
  name: app
  namespace: app
  application: app
  finalizers:
    - resources-finalizer.argocd.argoproj.io
  guard: "445b64154a6a"
  ignoreDifferences:
    - kind: Deployment
      group: apps
      jsonPointers:
        - /spec/replicas
  path: clusters/test/one/mc01/app
  project: test-apps
  syncPolicy:
    automated:
      prune: true
      selfHeal: false
    retry:
      backoff:
        duration: "30"
        factor: 2
        maxDuration: 1m
      limit: 5
      refresh: true
    syncOptions:
      - ServerSideApply=true
      - CreateNamespace=true
