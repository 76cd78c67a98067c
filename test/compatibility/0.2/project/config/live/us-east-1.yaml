aws:
  messaging: sqs
  regionalAccountId: 012345678901
  subscriberRole: deployer
  manageSubscription: true
  dynamodb: {deletionProtection: false, pointInTimeRecovery: true}

apps:
  kube-applier:
    where: {cloud: aws, role: management, labels: {tier: gold}}
    values:
      kubeApplier:
        image: {registry: registry.example.com, repository: kube-applier, digest: "sha256:1111111111111111111111111111111111111111111111111111111111111111"}
  hyperfleet-operator:
    where: {role: regional}
    namespace: hyperfleet
    values:
      image: {repository: registry.example.com/operator, digest: "sha256:2222222222222222222222222222222222222222222222222222222222222222"}
      baseDomain: ${fleet.region}.${fleet.environment}.example.com
      postgres: {secretName: dsn}

clusters:
  regional:
    role: regional
    aws: {accountId: 012345678901}
    git: {revision: 9fceb02d0ae598e95dc970b74767f19372d61af8}
  mc01:
    role: management
    aws: {accountId: "444455556666", eksClusterName: eks-mc01}
    apps:
      worker:
        revision: v1.4.0
        valuesFiles: ["values/worker-${fleet.cluster}.yaml"]
        values: {resources: "${fleet.vars.small}"}
        suppress: {team-label: The worker belongs to everyone.}
      hosted:
        chart: kas-bootstrap
        values:
          payloadVersion: 4.20.0
          images:
            apiServer: registry.example.com/kube-apiserver@sha256:4444444444444444444444444444444444444444444444444444444444444444
            controlPlaneOperator: registry.example.com/control-plane-operator@sha256:5555555555555555555555555555555555555555555555555555555555555555
            clusterConfigApi: registry.example.com/cluster-config-api@sha256:6666666666666666666666666666666666666666666666666666666666666666
          etcd: {servers: ["https://etcd-client:2379"]}
