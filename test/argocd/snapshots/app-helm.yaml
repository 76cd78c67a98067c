app:
  name: kube-applier
  namespace: kube-applier
  application: kube-applier
  fromCluster:
    annotations:
      - aws_account_id
      - rc_aws_account_id
    values:
      global:
        aws_account_id: "${fleet.fromCluster.aws_account_id}"
        rc_aws_account_id: "${fleet.fromCluster.rc_aws_account_id}"
  guard: sync/ephemeral/us-east-1/mc01/kube-applier/settings-baadc7ba1afe
  helm:
    releaseName: kube-applier
  path: helm/kube-applier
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
  values: values/ephemeral/us-east-1/mc01/kube-applier.yaml
