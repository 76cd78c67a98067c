import * as f from "fleetc";
import { z } from "zod";

export const TAG_OR_DIGEST = {
  anyOf: ["tag", "digest"].map((key) => ({ required: [key], properties: { [key]: { minLength: 1 } } })),
  "x-expected": "an image with a tag or a digest",
};

export const values = z.object({
  image: z
    .object({
      repository: f.schema.imageRepository.describe("The repository, with its registry."),
      tag: f.schema.imageTag.optional(),
      digest: f.schema.imageDigest.optional(),
      pullPolicy: f.schema.imagePullPolicy.optional(),
      source: f.schema.imageSource.optional(),
    })
    .meta(TAG_OR_DIGEST)
    .describe("The image of the operator and the compactor."),
  replicaCount: z
    .int()
    .min(1)
    .max(2147483647)
    .default(2)
    .describe(
      "The number of shards. Each has one pod and, with sqs messaging, one status queue. More than 10 need poll.",
    ),
  awsRegion: f.schema.awsRegion.describe("The tables' region. Derived from the name of the region's file."),
  baseDomain: f.schema.name.describe("The DNS domain under which hosted clusters are named."),
  messaging: z
    .enum(["streams", "sqs", "poll"])
    .optional()
    .describe(
      "Derived from aws.messaging. It becomes an annotation, by which diff sees that the image must change.",
    ),
  sqsQueueUrlPrefix: f.schema.optionalUrl
    .default("")
    .optional()
    .describe(
      "A pod's queue URL without its ordinal. Derived when aws.messaging is sqs. Only operator builds with SQS support accept the flag that this adds.",
    ),
  dynamodb: z
    .object({
      pollInterval: f.schema.optionalDuration
        .default("")
        .optional()
        .describe(
          "How often to poll the index. Only builds for aws.messaging: poll accept the flag that this adds.",
        ),
      relistInterval: f.schema.optionalDuration
        .default("")
        .optional()
        .describe(
          "How often to read the whole table. Only builds for aws.messaging: poll accept the flag that this adds.",
        ),
      maxLookback: f.schema.optionalDuration
        .default("")
        .optional()
        .describe(
          "How far back a poll may look. Only builds for aws.messaging: poll accept the flag that this adds.",
        ),
    })
    .prefault({})
    .optional(),
  postgres: z.object({
    secretName: f.schema.name
      .default("postgres-dsn")
      .describe("The Secret that holds the connection string. It is created elsewhere."),
    secretKey: z
      .string()
      .regex(/^[A-Za-z0-9._-]+$/)
      .meta({ "x-expected": "letters, digits, dots, hyphens and underscores" })
      .default("dsn")
      .describe("The connection string's key in that Secret."),
  }),
  serviceAccount: z.object({
    create: z.boolean().default(true).describe("False uses a ServiceAccount that is created elsewhere."),
    name: f.schema.name
      .default("hyperfleet-operator")
      .describe("The ServiceAccount that the Pod Identity association names."),
    annotations: f.schema.stringMap.optional().describe("Annotations for the ServiceAccount."),
  }),
  resources: f.schema.resources
    .default({ requests: { cpu: "100m", memory: "128Mi" }, limits: { cpu: "500m", memory: "256Mi" } })
    .optional(),
  extraArgs: f.schema.extraArgs.optional(),
  extraEnv: f.schema.extraEnv.optional(),
  nodeSelector: f.schema.nodeSelector.optional(),
  tolerations: f.schema.tolerations.optional(),
  compactor: z.object({
    enabled: z.boolean().default(true).describe("Whether to run the database compactor."),
    interval: f.schema.duration.default("5m").describe("How often to compact."),
    retention: f.schema.duration.default("24h").describe("How much history to keep."),
    extraArgs: f.schema.extraArgs.optional(),
    extraEnv: f.schema.extraEnv.optional(),
    resources: f.schema.resources
      .default({ requests: { cpu: "50m", memory: "32Mi" }, limits: { cpu: "100m", memory: "64Mi" } })
      .optional(),
  }),
});

export type Values = z.output<typeof values>;
