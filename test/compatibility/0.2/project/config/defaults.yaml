x-repo: &repo https://git.example.com/platform/fleet.git
cloud: aws
labels: {tier: gold}
git: {repo: *repo, revision: main, bootstrapRevision: main, path: fleet}
kubernetes: {version: 1.33.5, apiVersions: [example.com/v1], crds: [crds]}
argocd:
  delivery: rendered
  topology: per-cluster
  project: platform
  syncPolicy:
    automated: {enabled: true, prune: true, selfHeal: false, allowEmpty: false}
    syncOptions: [Prune=confirm]
    retry: {limit: 5, refresh: false, backoff: {duration: 10s, factor: 3, maxDuration: 2m}}
    managedNamespaceMetadata: {labels: {team: platform}, annotations: {owner: platform}}
  ignoreDifferences: [{group: apps, kind: Deployment, jsonPointers: [/spec/paused]}]
  preserveResourcesOnDeletion: true
terraform:
  enabled: true
  backend: {s3: {bucket: fleet-state, region: us-east-1}}
  providers: {aws: {max_retries: 5}, azurerm: {use_oidc: true}}
  tags: {team: platform}
policy:
  images: {allow: [registry.example.com/], requireDigest: true, requireSource: false}
  rules: {placeholder-value: warning}
rollout: {waves: [azure, live/us-east-1/regional, live]}
output: {shareCrds: true}
vars:
  domain: ${fleet.region}.example.com
  small: {requests: {cpu: 10m, memory: 32Mi}}
global: {cluster: "${fleet.cluster}"}
files:
  terraform.json: {region: "${fleet.region}", domain: "${fleet.vars.domain}"}
groups:
  edge:
    where: {role: edge, cloud: aws, labels: {tier: gold}}
    jobs: {mostWorkers: 8}
