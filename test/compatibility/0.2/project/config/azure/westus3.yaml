cloud: azure
argocd: {topology: hub, delivery: helm}
output: {shareCrds: false}
azure:
  subscriptionId: 00000000-0000-4000-8000-000000000000
  tenantId: 22222222-2222-4222-8222-222222222222
  cosmos: {account: fleet-usw3, resourceGroup: fleet-usw3-svc, maxThroughput: 4000}

clusters:
  mgmt-1:
    role: management
    azure:
      stamp: 1
      kubeApplierIdentity:
        clientId: 11111111-1111-4111-8111-111111111111
        principalId: 44444444-4444-4444-8444-444444444444
        federatedCredential: {namespace: kube-applier-azure, serviceAccount: kube-applier}
      cosmos:
        grants:
          clusters-service:
            principalId: 55555555-5555-4555-8555-555555555555
            containers: {self: write, Fleet: read}
    apps:
      kube-applier-azure:
        values:
          deployment: {imageName: "registry.example.com/kube-applier@sha256:7777777777777777777777777777777777777777777777777777777777777777"}
          pullBinding: {workloadIdentityClientId: 33333333-3333-4333-8333-333333333333}
