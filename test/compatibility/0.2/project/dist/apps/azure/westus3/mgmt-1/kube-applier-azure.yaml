app:
  name: kube-applier-azure
  namespace: kube-applier-azure
  application: kube-applier-azure.azure.westus3.mgmt-1
  helm:
    releaseName: kube-applier-azure
  ignoreDifferences:
    - kind: Deployment
      group: apps
      jsonPointers:
        - /spec/paused
  path: helm/kube-applier-azure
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
  values: values/azure/westus3/mgmt-1/kube-applier-azure.yaml
