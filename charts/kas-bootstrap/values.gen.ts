// Generated from values.schema.json by `fleetc generate`. Do not edit.
import type { k8s } from "fleetc";

export interface Values {
  /**
   * The OpenShift release that the control plane runs. Below 4.22, the sidecar applies everything as the admin.
   */
  payloadVersion: string;
  images: {
    /**
     * The image that holds kube-apiserver.
     */
    apiServer: string;
    /**
     * The image of the bootstrap sidecar.
     */
    controlPlaneOperator: string;
    /**
     * The image whose renderer writes the FeatureGate's status and the payload's CRDs.
     */
    clusterConfigApi: string;
  };
  imageSources?: {
    /**
     * What images.apiServer was built from.
     */
    apiServer?: {
      /**
       * The source commit.
       */
      commit: string;
      /**
       * The commit's date.
       */
      date?: string;
    };
    /**
     * What images.controlPlaneOperator was built from.
     */
    controlPlaneOperator?: {
      /**
       * The source commit.
       */
      commit: string;
      /**
       * The commit's date.
       */
      date?: string;
    };
    /**
     * What images.clusterConfigApi was built from.
     */
    clusterConfigApi?: {
      /**
       * The source commit.
       */
      commit: string;
      /**
       * The commit's date.
       */
      date?: string;
    };
  };
  /**
   * More than one also adds a disruption budget.
   */
  replicas: number;
  apiServer: {
    /**
     * The flag, the container port, the probes, the Service and both kubeconfigs follow it.
     */
    port: number;
    /**
     * What starts the server in its image.
     *
     * @minItems 1
     */
    command: string[];
    /**
     * More arguments, after the chart's own.
     */
    extraArgs?: string[];
    /**
     * More environment variables, after the chart's own.
     */
    extraEnv?: k8s.EnvVar[];
    /**
     * The older name of extraArgs. These come first.
     */
    extraFlags?: string[];
    /**
     * Kubernetes feature gates to turn on or off. The server exits on one that it does not know.
     */
    featureGates?: {
      [k: string]: boolean;
    };
    /**
     * How long the server goes on serving, but not ready, after it is told to stop.
     */
    shutdownDelaySeconds: number;
    /**
     * The issuer named in ServiceAccount tokens.
     */
    serviceAccountIssuer: string;
    /**
     * The hosted cluster's Service network.
     */
    serviceCidr: string;
    /**
     * The container's requests and limits.
     */
    resources?: {
      requests?: {
        [k: string]: string | number;
      };
      limits?: {
        [k: string]: string | number;
      };
    };
  };
  bootstrap?: {
    /**
     * The requests and limits of the init container and of the sidecar.
     */
    resources?: {
      requests?: {
        [k: string]: string | number;
      };
      limits?: {
        [k: string]: string | number;
      };
    };
    /**
     * More objects for the hosted cluster, by a name for their file. The sidecar decodes only these API groups.
     */
    extraManifests?: {
      [k: string]: {
        apiVersion: "rbac.authorization.k8s.io/v1" | "apiextensions.k8s.io/v1" | "config.openshift.io/v1";
        kind: string;
        metadata: {
          name: string;
          [k: string]: unknown;
        };
        [k: string]: unknown;
      };
    };
  };
  etcd: {
    /**
     * The client URLs of the hosted cluster's etcd.
     *
     * @minItems 1
     */
    servers: string[];
    /**
     * The Secret with a client's certificate and key, and etcd's CA. Whatever runs etcd creates it.
     */
    clientSecret: string;
    /**
     * A ConfigMap with etcd's CA, for a client Secret that lacks it.
     */
    caConfigMap?: string;
    keys: {
      /**
       * The key of etcd's CA.
       */
      ca: string;
      /**
       * The key of the client's certificate.
       */
      cert: string;
      /**
       * The key of the client's private key.
       */
      key: string;
    };
  };
  featureGate?: {
    /**
     * The server never lets a NoUpgrade set change again.
     */
    featureSet?: "" | "TechPreviewNoUpgrade" | "DevPreviewNoUpgrade" | "CustomNoUpgrade" | "OKD";
    /**
     * Only with the CustomNoUpgrade set.
     */
    customNoUpgrade?: {
      /**
       * Gates to turn on.
       */
      enabled?: string[];
      /**
       * Gates to turn off.
       */
      disabled?: string[];
    };
  };
  pki: {
    /**
     * Whether cert-manager issues the Secrets below, or something else provides them.
     */
    mode: "cert-manager" | "external";
    /**
     * More names for the serving certificate, such as the public one.
     */
    dnsNames?: string[];
    /**
     * More addresses for the serving certificate. Pods reach the server at the first one in apiServer.serviceCidr.
     */
    ipAddresses?: string[];
    secrets: {
      /**
       * The CA of the serving certificate. Only its certificate is mounted.
       */
      serverCa: string;
      /**
       * The CA that the server trusts for client certificates. Only its certificate is mounted.
       */
      clientCa: string;
      /**
       * The serving certificate, which must cover localhost and 127.0.0.1.
       */
      serving: string;
      /**
       * The admin's client certificate.
       */
      admin: string;
      /**
       * The client certificate of system:kas-bootstrap-container.
       */
      bootstrap: string;
      /**
       * The key that signs ServiceAccount tokens, and its public key or a certificate for it.
       */
      serviceAccountKey: string;
      /**
       * The certificate that the server shows to kubelets. With cert-manager it defaults to kas-kubelet-client-crt, and with external PKI to none.
       */
      kubeletClient?: string;
      /**
       * The CA of aggregatorClient, which must sign no user's certificate. With cert-manager it defaults to kas-aggregator-ca, and with external PKI to none.
       */
      aggregatorCa?: string;
      /**
       * The certificate that the server shows to aggregated APIs. With cert-manager it defaults to kas-aggregator-crt, and with external PKI to none.
       */
      aggregatorClient?: string;
    };
    /**
     * With external PKI, a ConfigMap with a bundle of client CAs, in place of secrets.clientCa.
     */
    clientCaConfigMap?: string;
    /**
     * The keys within those Secrets. Only external PKI can change them.
     */
    keys: {
      /**
       * The key of a CA's certificate.
       */
      ca: string;
      /**
       * The key of a serving or client certificate.
       */
      cert: string;
      /**
       * The key of its private key.
       */
      key: string;
      /**
       * The key of what verifies ServiceAccount tokens.
       */
      serviceAccountPublic: string;
      /**
       * The key of what signs them.
       */
      serviceAccountPrivate: string;
    };
  };
  /**
   * How long the pod has to stop: apiServer.shutdownDelaySeconds, and then up to 60 s for open requests.
   */
  terminationGracePeriodSeconds: number;
  /**
   * The user that the containers run as. Remove it where the platform assigns one.
   */
  runAsUser?: number;
  /**
   * The group that can read the mounted Secrets. Remove it only where the platform assigns one.
   */
  fsGroup?: number;
  /**
   * Labels that a node must have.
   */
  nodeSelector?: {
    [k: string]: string;
  };
  /**
   * Taints that the pods tolerate.
   */
  tolerations?: k8s.Toleration[];
  /**
   * Secrets that hold registry credentials.
   */
  imagePullSecrets?: k8s.LocalObjectReference[];
}
