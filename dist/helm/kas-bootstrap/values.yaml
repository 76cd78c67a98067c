# The OpenShift release that the control plane runs. Below 4.22, the sidecar applies everything as the admin.
# payloadVersion: (required)
# images:
  # The image that holds kube-apiserver.
  # apiServer: (required)
  # The image of the bootstrap sidecar.
  # controlPlaneOperator: (required)
  # The image whose renderer writes the FeatureGate's status and the payload's CRDs.
  # clusterConfigApi: (required)
# imageSources:
  # What images.apiServer was built from.
  # apiServer:
    # The source commit.
    # commit: (required)
    # The commit's date.
    # date:
  # What images.controlPlaneOperator was built from.
  # controlPlaneOperator:
    # The source commit.
    # commit: (required)
    # The commit's date.
    # date:
  # What images.clusterConfigApi was built from.
  # clusterConfigApi:
    # The source commit.
    # commit: (required)
    # The commit's date.
    # date:
# More than one also adds a disruption budget.
replicas: 1
apiServer:
  # The flag, the container port, the probes, the Service and both kubeconfigs follow it.
  port: 6443
  # What starts the server in its image.
  command:
    - kube-apiserver
  # More arguments, after the chart's own.
  # extraArgs:
  # More environment variables, after the chart's own.
  # extraEnv:
  # The older name of extraArgs. These come first.
  # extraFlags:
  # Kubernetes feature gates to turn on or off. The server exits on one that it does not know.
  # featureGates:
  # How long the server goes on serving, but not ready, after it is told to stop.
  shutdownDelaySeconds: 70
  # The issuer named in ServiceAccount tokens.
  serviceAccountIssuer: https://kubernetes.default.svc
  # The hosted cluster's Service network.
  serviceCidr: "172.31.0.0/16"
  # The container's requests and limits.
  resources:
    requests:
      cpu: 350m
      memory: 2Gi
bootstrap:
  # The requests and limits of the init container and of the sidecar.
  resources:
    requests:
      cpu: 10m
      memory: 32Mi
  # More objects for the hosted cluster, by a name for their file. The sidecar decodes only these API groups.
  # extraManifests:
etcd:
  # The client URLs of the hosted cluster's etcd.
  # servers: (required)
  # The Secret with a client's certificate and key, and etcd's CA. Whatever runs etcd creates it.
  clientSecret: etcd-client-tls
  # A ConfigMap with etcd's CA, for a client Secret that lacks it.
  # caConfigMap:
  keys:
    # The key of etcd's CA.
    ca: ca.crt
    # The key of the client's certificate.
    cert: tls.crt
    # The key of the client's private key.
    key: tls.key
featureGate:
  # The server never lets a NoUpgrade set change again.
  featureSet: ""
  # Only with the CustomNoUpgrade set.
  # customNoUpgrade:
    # Gates to turn on.
    # enabled:
    # Gates to turn off.
    # disabled:
pki:
  # Whether cert-manager issues the Secrets below, or something else provides them.
  mode: cert-manager
  # More names for the serving certificate, such as the public one.
  # dnsNames:
  # More addresses for the serving certificate. Pods reach the server at the first one in apiServer.serviceCidr.
  # ipAddresses:
  secrets:
    # The CA of the serving certificate. Only its certificate is mounted.
    serverCa: kas-server-ca
    # The CA that the server trusts for client certificates. Only its certificate is mounted.
    clientCa: kas-client-ca
    # The serving certificate, which must cover localhost and 127.0.0.1.
    serving: kas-server-crt
    # The admin's client certificate.
    admin: system-admin-client
    # The client certificate of system:kas-bootstrap-container.
    bootstrap: kas-bootstrap-container-client
    # The key that signs ServiceAccount tokens, and its public key or a certificate for it.
    serviceAccountKey: sa-signing-key
    # The certificate that the server shows to kubelets. With cert-manager it defaults to kas-kubelet-client-crt, and with external PKI to none.
    # kubeletClient:
    # The CA of aggregatorClient, which must sign no user's certificate. With cert-manager it defaults to kas-aggregator-ca, and with external PKI to none.
    # aggregatorCa:
    # The certificate that the server shows to aggregated APIs. With cert-manager it defaults to kas-aggregator-crt, and with external PKI to none.
    # aggregatorClient:
  # With external PKI, a ConfigMap with a bundle of client CAs, in place of secrets.clientCa.
  # clientCaConfigMap:
  # The keys within those Secrets. Only external PKI can change them.
  keys:
    # The key of a CA's certificate.
    ca: ca.crt
    # The key of a serving or client certificate.
    cert: tls.crt
    # The key of its private key.
    key: tls.key
    # The key of what verifies ServiceAccount tokens.
    serviceAccountPublic: tls.crt
    # The key of what signs them.
    serviceAccountPrivate: tls.key
# How long the pod has to stop: apiServer.shutdownDelaySeconds, and then up to 60 s for open requests.
terminationGracePeriodSeconds: 135
# The user that the containers run as. Remove it where the platform assigns one.
runAsUser: 1001
# The group that can read the mounted Secrets. Remove it only where the platform assigns one.
fsGroup: 1001
# Labels that a node must have.
# nodeSelector:
# Taints that the pods tolerate.
# tolerations:
# Secrets that hold registry credentials.
# imagePullSecrets:
