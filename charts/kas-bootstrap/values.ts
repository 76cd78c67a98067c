import * as f from "fleetc";
import { z } from "zod";

const key = z
  .string()
  .regex(/^[A-Za-z0-9_-][A-Za-z0-9._-]*$/)
  .meta({ "x-expected": "a key such as tls.crt" });

const gate = z
  .string()
  .regex(/^([A-Za-z0-9-]+\.)*[A-Za-z0-9-]+\.?$/)
  .meta({ "x-expected": "a feature gate's name" });

const gates = z.array(gate).meta({ uniqueItems: true }).optional();

export const values = z.object({
  payloadVersion: z
    .string()
    .regex(/^[0-9]+\.[0-9]+\.[0-9]+([-+][0-9A-Za-z.+-]+)?$/)
    .meta({ "x-expected": "a version such as 4.20.0" })
    .describe(
      "The OpenShift release that the control plane runs. Below 4.22, the sidecar applies everything as the admin.",
    ),
  images: z.object({
    apiServer: f.schema.imageReference.describe("The image that holds kube-apiserver."),
    controlPlaneOperator: f.schema.imageReference.describe("The image of the bootstrap sidecar."),
    clusterConfigApi: f.schema.imageReference.describe(
      "The image whose renderer writes the FeatureGate's status and the payload's CRDs.",
    ),
  }),
  imageSources: z
    .object({
      apiServer: f.schema.imageSource.optional().describe("What images.apiServer was built from."),
      controlPlaneOperator: f.schema.imageSource
        .optional()
        .describe("What images.controlPlaneOperator was built from."),
      clusterConfigApi: f.schema.imageSource
        .optional()
        .describe("What images.clusterConfigApi was built from."),
    })
    .optional(),
  replicas: f.schema.replicas.default(1).describe("More than one also adds a disruption budget."),
  apiServer: z.object({
    port: f.schema.port
      .default(6443)
      .describe("The flag, the container port, the probes, the Service and both kubeconfigs follow it."),
    command: z
      .array(z.string().min(1))
      .min(1)
      .default(["kube-apiserver"])
      .describe("What starts the server in its image."),
    extraArgs: f.schema.extraArgs.optional(),
    extraEnv: f.schema.extraEnv.optional(),
    extraFlags: z
      .array(
        z
          .string()
          .regex(/^--[A-Za-z0-9]/)
          .meta({ "x-expected": "a flag such as --v=2" }),
      )
      .optional()
      .describe("The older name of extraArgs. These come first."),
    featureGates: z
      .record(
        z
          .string()
          .regex(/^[A-Za-z][A-Za-z0-9]*$/)
          .meta({ "x-expected": "a feature gate's name" }),
        z.boolean(),
      )
      .optional()
      .describe("Kubernetes feature gates to turn on or off. The server exits on one that it does not know."),
    shutdownDelaySeconds: z
      .int()
      .min(0)
      .max(3600)
      .default(70)
      .describe("How long the server goes on serving, but not ready, after it is told to stop."),
    serviceAccountIssuer: z
      .string()
      .regex(/^https:\/\/[^\s]+$/)
      .meta({ "x-expected": "an https URL" })
      .default("https://kubernetes.default.svc")
      .describe("The issuer named in ServiceAccount tokens."),
    serviceCidr: z
      .string()
      .regex(/^[0-9A-Fa-f.:]+\/[0-9]+(,[0-9A-Fa-f.:]+\/[0-9]+)?$/)
      .meta({ "x-expected": "a CIDR range such as 172.31.0.0/16" })
      .default("172.31.0.0/16")
      .describe("The hosted cluster's Service network."),
    resources: f.schema.resources.default({ requests: { cpu: "350m", memory: "2Gi" } }).optional(),
  }),
  bootstrap: z
    .object({
      resources: f.schema.resources
        .default({ requests: { cpu: "10m", memory: "32Mi" } })
        .optional()
        .describe("The requests and limits of the init container and of the sidecar."),
      extraManifests: z
        .record(
          f.schema.label,
          z.looseObject({
            apiVersion: z.enum([
              "rbac.authorization.k8s.io/v1",
              "apiextensions.k8s.io/v1",
              "config.openshift.io/v1",
            ]),
            kind: z
              .string()
              .regex(/^[A-Z][A-Za-z0-9]*$/)
              .meta({
                not: { const: "FeatureGate" },
                "x-expected": "a kind other than FeatureGate, which featureGate sets",
              }),
            metadata: z.looseObject({
              name: z.string().min(1),
            }),
          }),
        )
        .optional()
        .describe(
          "More objects for the hosted cluster, by a name for their file. The sidecar decodes only these API groups.",
        ),
    })
    .prefault({})
    .optional(),
  etcd: z.object({
    servers: z
      .array(
        z
          .string()
          .regex(/^https:\/\/[^\s,]+$/)
          .meta({ "x-expected": "an https URL" }),
      )
      .min(1)
      .describe("The client URLs of the hosted cluster's etcd."),
    clientSecret: f.schema.name
      .default("etcd-client-tls")
      .describe(
        "The Secret with a client's certificate and key, and etcd's CA. Whatever runs etcd creates it.",
      ),
    caConfigMap: f.schema.name
      .optional()
      .describe("A ConfigMap with etcd's CA, for a client Secret that lacks it."),
    keys: z.object({
      ca: key.default("ca.crt").describe("The key of etcd's CA."),
      cert: key.default("tls.crt").describe("The key of the client's certificate."),
      key: key.default("tls.key").describe("The key of the client's private key."),
    }),
  }),
  featureGate: z
    .object({
      featureSet: z
        .enum(["", "TechPreviewNoUpgrade", "DevPreviewNoUpgrade", "CustomNoUpgrade", "OKD"])
        .default("")
        .optional()
        .describe("The server never lets a NoUpgrade set change again."),
      customNoUpgrade: z
        .object({
          enabled: gates.describe("Gates to turn on."),
          disabled: gates.describe("Gates to turn off."),
        })
        .optional()
        .describe("Only with the CustomNoUpgrade set."),
    })
    .prefault({})
    .optional(),
  pki: z.object({
    mode: z
      .enum(["cert-manager", "external"])
      .default("cert-manager")
      .describe("Whether cert-manager issues the Secrets below, or something else provides them."),
    dnsNames: z
      .array(
        z
          .string()
          .regex(/^(\*\.)?[a-z0-9]([-a-z0-9.]*[a-z0-9])?$/)
          .meta({ "x-expected": "a DNS name" }),
      )
      .optional()
      .describe("More names for the serving certificate, such as the public one."),
    ipAddresses: z
      .array(
        z
          .string()
          .regex(/^([0-9]{1,3}(\.[0-9]{1,3}){3}|[0-9A-Fa-f]*(:[0-9A-Fa-f]*){2,7})$/)
          .meta({ "x-expected": "an IP address such as 172.31.0.1" }),
      )
      .optional()
      .describe(
        "More addresses for the serving certificate. Pods reach the server at the first one in apiServer.serviceCidr.",
      ),
    secrets: z.object({
      serverCa: f.schema.name
        .default("kas-server-ca")
        .describe("The CA of the serving certificate. Only its certificate is mounted."),
      clientCa: f.schema.name
        .default("kas-client-ca")
        .describe("The CA that the server trusts for client certificates. Only its certificate is mounted."),
      serving: f.schema.name
        .default("kas-server-crt")
        .describe("The serving certificate, which must cover localhost and 127.0.0.1."),
      admin: f.schema.name.default("system-admin-client").describe("The admin's client certificate."),
      bootstrap: f.schema.name
        .default("kas-bootstrap-container-client")
        .describe("The client certificate of system:kas-bootstrap-container."),
      serviceAccountKey: f.schema.name
        .default("sa-signing-key")
        .describe("The key that signs ServiceAccount tokens, and its public key or a certificate for it."),
      kubeletClient: f.schema.name
        .optional()
        .describe(
          "The certificate that the server shows to kubelets. With cert-manager it defaults to kas-kubelet-client-crt, and with external PKI to none.",
        ),
      aggregatorCa: f.schema.name
        .optional()
        .describe(
          "The CA of aggregatorClient, which must sign no user's certificate. With cert-manager it defaults to kas-aggregator-ca, and with external PKI to none.",
        ),
      aggregatorClient: f.schema.name
        .optional()
        .describe(
          "The certificate that the server shows to aggregated APIs. With cert-manager it defaults to kas-aggregator-crt, and with external PKI to none.",
        ),
    }),
    clientCaConfigMap: f.schema.name
      .optional()
      .describe("With external PKI, a ConfigMap with a bundle of client CAs, in place of secrets.clientCa."),
    keys: z
      .object({
        ca: key.default("ca.crt").describe("The key of a CA's certificate."),
        cert: key.default("tls.crt").describe("The key of a serving or client certificate."),
        key: key.default("tls.key").describe("The key of its private key."),
        serviceAccountPublic: key
          .default("tls.crt")
          .describe("The key of what verifies ServiceAccount tokens."),
        serviceAccountPrivate: key.default("tls.key").describe("The key of what signs them."),
      })
      .describe("The keys within those Secrets. Only external PKI can change them."),
  }),
  terminationGracePeriodSeconds: z
    .int()
    .min(1)
    .max(7200)
    .default(135)
    .describe(
      "How long the pod has to stop: apiServer.shutdownDelaySeconds, and then up to 60 s for open requests.",
    ),
  runAsUser: z
    .int()
    .min(1)
    .max(2147483647)
    .default(1001)
    .optional()
    .describe("The user that the containers run as. Remove it where the platform assigns one."),
  fsGroup: z
    .int()
    .min(1)
    .max(2147483647)
    .default(1001)
    .optional()
    .describe("The group that can read the mounted Secrets. Remove it only where the platform assigns one."),
  nodeSelector: f.schema.nodeSelector.optional(),
  tolerations: f.schema.tolerations.optional(),
  imagePullSecrets: f.schema.imagePullSecrets.optional(),
});

export type Values = z.output<typeof values>;
