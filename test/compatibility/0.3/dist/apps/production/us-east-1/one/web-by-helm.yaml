app:
  name: web-by-helm
  namespace: web-by-helm
  application: web-by-helm
  helm:
    kubeVersion: "1.33.5"
    releaseName: web-by-helm
  path: helm/web.11108bbd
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
  values: values/production/us-east-1/one/web-by-helm.yaml
