app:
  name: hyperfleet-operator
  namespace: hyperfleet
  application: hyperfleet-operator
  ignoreDifferences:
    - kind: Deployment
      group: apps
      jsonPointers:
        - /spec/paused
  path: clusters/live/us-east-1/regional/hyperfleet-operator
  project: platform
  syncPolicy:
    automated:
      allowEmpty: false
      prune: true
      selfHeal: false
    managedNamespaceMetadata:
      annotations:
        owner: platform
      labels:
        team: platform
    retry:
      backoff:
        duration: 10s
        factor: 3
        maxDuration: 2m
      limit: 5
      refresh: false
    syncOptions:
      - ServerSideApply=true
      - CreateNamespace=true
      - Prune=confirm
