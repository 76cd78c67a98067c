app:
  name: hyperfleet-operator
  namespace: hyperfleet
  application: hyperfleet-operator
  guard: sync/ephemeral/us-east-1/regional/hyperfleet-operator/settings-f21488bed236
  helm:
    releaseName: hyperfleet-operator
  path: helm/hyperfleet-operator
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
  values: values/ephemeral/us-east-1/regional/hyperfleet-operator.yaml
