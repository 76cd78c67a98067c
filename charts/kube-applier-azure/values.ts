import * as f from "fleetc";
import { z } from "zod";

export const values = z.object({
  deployment: z.object({
    imageName: z
      .string()
      .regex(
        /^[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]+)?(\/[a-z0-9][a-z0-9._-]*)+(:[A-Za-z0-9_][A-Za-z0-9_.-]{0,127})?(@sha256:[0-9a-f]{64})?$/,
      )
      .meta({ "x-expected": "an image such as example.azurecr.io/kube-applier@sha256:<64 hex digits>" })
      .describe("The controller's image, with its registry."),
    imageSource: f.schema.imageSource.optional(),
    replicas: f.schema.replicas.default(2).describe("One replica leads, and the others stand by."),
    zoneCount: z
      .int()
      .min(0)
      .max(100)
      .default(3)
      .describe("The region's availability zones. With 0, pods spread over nodes only."),
    priorityClassName: z
      .string()
      .regex(/^$|^[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?$/)
      .meta({ "x-expected": "empty, or a PriorityClass's name" })
      .default("service-lifecycle-critical")
      .optional()
      .describe("The pods' PriorityClass. No pod is created until the cluster has it. Empty for none."),
    extraArgs: f.schema.extraArgs.optional(),
    extraEnv: f.schema.extraEnv.optional(),
    resources: f.schema.resources.default({ requests: { cpu: "100m", memory: "128Mi" } }).optional(),
  }),
  managementCluster: z
    .string()
    .regex(/^\/[^\s]+$/)
    .meta({ "x-expected": "a resource id, which starts with /" })
    .describe("The management cluster's resource id. Derived from azure.stamp."),
  cosmosDB: z.object({
    endpoint: z
      .string()
      .regex(/^https?:\/\/[^\s]+$/)
      .meta({ "x-expected": "an http or https URL" })
      .describe("The account's URL. Derived from azure.cosmos.account."),
    databaseName: z
      .string()
      .regex(/^[^/\\?#]+$/)
      .meta({ "x-expected": "a name without /, \\, ? or #" })
      .describe("The database. Derived from azure.cosmos.account."),
    containerName: z
      .string()
      .regex(/^[^/\\?#]+$/)
      .meta({ "x-expected": "a name without /, \\, ? or #" })
      .describe("This cluster's container. Derived from azure.stamp."),
  }),
  serviceAccount: z.object({
    name: f.schema.name
      .default("kube-applier")
      .describe("The ServiceAccount that the identities' federated credentials name."),
    workloadIdentityClientId: f.schema.guid.describe(
      "The identity that reaches Cosmos DB. Derived from azure.kubeApplierIdentity.clientId.",
    ),
    workloadIdentityTenantId: f.schema.guid.describe("Its tenant. Derived from azure.tenantId."),
  }),
  pullBinding: z.object({
    registry: z.string().optional().describe("Follows from the image. If set, it must agree."),
    scope: z.string().optional().describe("Follows from the image. If set, it must agree."),
    workloadIdentityClientId: f.schema.guid.describe("The identity that pulls the image."),
    workloadIdentityTenantId: f.schema.guid.describe("Its tenant. Derived from azure.tenantId."),
  }),
});

export type Values = z.output<typeof values>;
