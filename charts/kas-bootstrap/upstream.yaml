# The builds that this chart's flags were checked against, and the flags of each that the chart may pass.
# test/built-in-charts/kas-bootstrap-server.test.ts gives the server's flags to a real kube-apiserver. They follow
# control-plane-operator/controllers/hostedcontrolplane/v2/kas/config.go of openshift/hypershift at 3ee9615567ac.
- container: bootstrap
  repository: openshift/hypershift
  revision: 2f5225b64a5e92f1c98ecea4b191932e3980a0c1 # release-4.22, which reads KUBECONFIG_ADMIN
  path: kas-bootstrap
  flags: [resources-path]
- container: bootstrap
  repository: openshift/hypershift
  revision: 1600118fcfe1fa81bdf0a82f899a7c0e778c04f8 # release-4.21, which does not
  path: kas-bootstrap
  flags: [resources-path]
