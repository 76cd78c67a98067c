import * as f from "fleetc";
import { z } from "zod";
import { TAG_OR_DIGEST } from "../hyperfleet-operator/values.js";

export const values = z.object({
  nameOverride: f.schema.optionalLabel
    .default("")
    .optional()
    .describe("Replaces the chart's name in labels and object names."),
  fullnameOverride: f.schema.optionalLabel
    .default("")
    .optional()
    .describe("Replaces the chart's name in object names."),
  kubeApplier: z.object({
    image: z
      .object({
        registry: z
          .string()
          .regex(/^[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]+)?(\/[a-z0-9][a-z0-9._-]*)*$/)
          .meta({ "x-expected": "a host such as registry.example.com" })
          .describe("The registry's host."),
        repository: f.schema.imageRepository.describe("The repository within the registry."),
        tag: f.schema.imageTag.optional(),
        digest: f.schema.imageDigest.optional(),
        pullPolicy: f.schema.imagePullPolicy.optional(),
        source: f.schema.imageSource.optional(),
      })
      .meta(TAG_OR_DIGEST)
      .describe("The controller's image."),
    deployment: z.object({
      replicas: f.schema.replicas.default(1).describe("One replica leads, and the others stand by."),
      resources: f.schema.resources
        .default({ requests: { cpu: "100m", memory: "128Mi" }, limits: { cpu: "500m", memory: "256Mi" } })
        .optional(),
      extraArgs: f.schema.extraArgs.optional(),
      extraEnv: f.schema.extraEnv.optional(),
      nodeSelector: f.schema.nodeSelector.optional(),
      tolerations: f.schema.tolerations.optional(),
      affinity: f.schema.affinity.optional(),
      priorityClassName: z.string().optional().describe("The pods' priority class."),
      podAnnotations: f.schema.stringMap.optional().describe("More annotations for the pods."),
      podLabels: f.schema.stringMap.optional().describe("More labels for the pods."),
      imagePullSecrets: f.schema.imagePullSecrets.optional(),
    }),
    config: z.object({
      metricsListenAddress: f.schema.listenAddress
        .default(":8081")
        .describe("Where metrics are served. The container port and the Service follow it."),
      healthzListenAddress: f.schema.listenAddress
        .default(":8083")
        .describe("Where health is served. The container port, the probes and the Service follow it."),
      leaderElectionId: f.schema.name.default("kube-applier").describe("The name of the leader's Lease."),
      logVerbosity: z.int().min(0).max(2147483647).default(4).describe("The klog verbosity."),
      exitOnPanic: z.boolean().default(true).describe("Whether a panic ends the process."),
      sqsQueueUrl: f.schema.optionalUrl
        .default("")
        .optional()
        .describe("The queue that announces changed specs. Derived when aws.messaging is sqs."),
      awsEndpointUrl: f.schema.optionalUrl
        .default("")
        .optional()
        .describe("Replaces the AWS endpoints, for an emulator."),
      fullResyncPeriod: f.schema.optionalDuration
        .default("")
        .optional()
        .describe("How often to scan the tables in full."),
      dynamoPollInterval: f.schema.optionalDuration
        .default("")
        .optional()
        .describe(
          "How often to poll the index. Only builds for aws.messaging: poll accept the flag that this adds.",
        ),
      dynamoRelistInterval: f.schema.optionalDuration
        .default("")
        .optional()
        .describe(
          "How often to read the whole table. Only builds for aws.messaging: poll accept the flag that this adds.",
        ),
      dynamoLookbackMax: f.schema.optionalDuration
        .default("")
        .optional()
        .describe(
          "How far back a poll may look. Only builds for aws.messaging: poll accept the flag that this adds.",
        ),
      messaging: z
        .enum(["streams", "sqs", "poll"])
        .optional()
        .describe(
          "Derived from aws.messaging. It becomes an annotation, by which diff sees that the image must change.",
        ),
      snsStatusTopicArn: z
        .string()
        .optional()
        .describe("Ignored. It is accepted because existing ApplicationSets pass it."),
    }),
    serviceAccount: z.object({
      name: f.schema.name
        .default("kube-applier")
        .describe("The ServiceAccount that the Pod Identity association names."),
    }),
    metrics: z
      .object({
        serviceMonitor: z
          .object({
            enabled: z
              .boolean()
              .default(false)
              .optional()
              .describe("Whether to emit a ServiceMonitor for the Prometheus operator."),
            interval: f.schema.prometheusDuration.default("30s").optional().describe("How often to scrape."),
            scrapeTimeout: f.schema.prometheusDuration
              .default("10s")
              .optional()
              .describe("How long a scrape may take."),
          })
          .prefault({})
          .optional(),
      })
      .prefault({})
      .optional(),
    rbac: z.object({
      rules: z
        .array(f.schema.k8s.PolicyRule)
        .default([
          {
            apiGroups: ["*"],
            resources: ["*"],
            verbs: ["get", "list", "watch", "create", "update", "patch", "delete"],
          },
        ])
        .describe("What the controller may apply. Leases and events are always granted."),
    }),
  }),
  global: z.object({
    cluster_name: f.schema.label.describe("The management cluster. Derived from the fleet."),
    aws_region: f.schema.awsRegion.describe(
      "The tables' region. Derived from the name of the region's file.",
    ),
    aws_account_id: f.schema.awsAccountId
      .optional()
      .describe("The management cluster's account. Derived from aws.accountId."),
    rc_aws_account_id: f.schema.awsAccountId.describe(
      "The account that holds the tables. Derived from aws.regionalAccountId, which defaults to the regional cluster's aws.accountId unless that is a fromCluster value.",
    ),
    environment: z.string().optional().describe("The environment. Derived from the fleet."),
    cluster_type: z
      .enum(["management-cluster", "regional-cluster"])
      .optional()
      .describe("Derived from the cluster's role."),
  }),
});

export type Values = z.output<typeof values>;
