app:
  name: earlier-helm
  namespace: earlier-helm
  application: earlier-helm
  helm:
    kubeVersion: "1.34.3"
    releaseName: earlier-helm
  path: helm/shop.8d9001d3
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
      limit: -1
      refresh: true
    syncOptions:
      - ServerSideApply=true
      - CreateNamespace=true
  values: values/earlier/one/mc01/earlier-helm.yaml
