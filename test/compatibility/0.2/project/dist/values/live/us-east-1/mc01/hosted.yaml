apiServer:
  command:
    - kube-apiserver
  port: 6443
  resources:
    requests:
      cpu: 350m
      memory: 2Gi
  serviceAccountIssuer: https://kubernetes.default.svc
  serviceCidr: "172.31.0.0/16"
  shutdownDelaySeconds: 70
bootstrap:
  resources:
    requests:
      cpu: 10m
      memory: 32Mi
etcd:
  clientSecret: etcd-client-tls
  keys:
    ca: ca.crt
    cert: tls.crt
    key: tls.key
  servers:
    - https://etcd-client:2379
featureGate:
  featureSet: ""
fsGroup: 1001
images:
  apiServer: registry.example.com/kube-apiserver@sha256:4444444444444444444444444444444444444444444444444444444444444444
  clusterConfigApi: registry.example.com/cluster-config-api@sha256:6666666666666666666666666666666666666666666666666666666666666666
  controlPlaneOperator: registry.example.com/control-plane-operator@sha256:5555555555555555555555555555555555555555555555555555555555555555
payloadVersion: "4.20.0"
pki:
  keys:
    ca: ca.crt
    cert: tls.crt
    key: tls.key
    serviceAccountPrivate: tls.key
    serviceAccountPublic: tls.crt
  mode: cert-manager
  secrets:
    admin: system-admin-client
    bootstrap: kas-bootstrap-container-client
    clientCa: kas-client-ca
    serverCa: kas-server-ca
    serviceAccountKey: sa-signing-key
    serving: kas-server-crt
replicas: 1
runAsUser: 1001
terminationGracePeriodSeconds: 135
