import * as f from "fleetc";
import { cloud } from "./cloud.js";
import { needsBuildFor } from "./messaging.js";
import { statusQueuePrefix } from "./names.js";
import { values } from "./values.js";

const name = "hyperfleet-operator";

/** With sqs, every replica gets a copy of every status message. */
const MOST_NOTIFIED_REPLICAS = 10;

export default f.chart({
  description: "Writes the desired objects of a region's management clusters, and reads their status.",
  version: "0.5.0",
  values,

  derive: ({ region, cluster, aws }) => ({
    awsRegion: region,
    messaging: aws.messaging,
    sqsQueueUrlPrefix:
      aws.messaging === "sqs" && aws.regionalAccountId !== undefined
        ? f.sqsQueueUrl({ region, account: aws.regionalAccountId }, statusQueuePrefix(cluster))
        : undefined,
  }),

  check({ sqsQueueUrlPrefix, replicaCount }, { aws }) {
    if (aws.messaging === "sqs" && !sqsQueueUrlPrefix) {
      return {
        value: "sqsQueueUrlPrefix",
        message: "is empty, but aws.messaging is sqs, so the operator would hear of no change",
        remedy: "Leave it out and set aws.accountId, and it is derived.",
      };
    }
    if (aws.messaging === "poll" || replicaCount <= MOST_NOTIFIED_REPLICAS) return undefined;
    return {
      value: "replicaCount",
      message: `must be at most ${MOST_NOTIFIED_REPLICAS}, not ${replicaCount}`,
      remedy: "Run fewer replicas, or set aws.messaging: poll, which has no limit.",
    };
  },

  cloud,

  build(chart, values) {
    const { postgres, compactor, dynamodb = {} } = values;
    const labels = f.standardLabels(chart, name);

    const { create, ...account } = values.serviceAccount;
    if (create) f.serviceAccount(chart, account);
    const owned = ["clusters", "manifests", "nodepools"];
    const reported = [...owned, "placements"];
    f.clusterRole(chart, {
      name,
      boundTo: account,
      rules: [
        f.allow(f.MANAGE, "hyperfleet.io", ...reported),
        f.allow(["get", "update", "patch"], "hyperfleet.io", ...reported.map((kind) => `${kind}/status`)),
        f.allow(["update"], "hyperfleet.io", ...owned.map((kind) => `${kind}/finalizers`)),
        f.allow(f.MANAGE, "coordination.k8s.io", "leases"),
        f.allow(f.READ, "", "configmaps"),
        f.allow(["create", "patch"], "", "events"),
      ],
    });

    const pod = {
      serviceAccount: account,
      nodeSelector: values.nodeSelector,
      tolerations: values.tolerations,
    };
    const image = f.image(values.image);
    const database = {
      name: "POSTGRES_DSN",
      valueFrom: { secretKeyRef: { name: postgres.secretName, key: postgres.secretKey } },
    };

    // The StatefulSet's selector also matches the compactor's pods, and it is immutable.
    // So the operator's pods carry a label of their own, and the Service selects that.
    const operatorLabels = { ...labels, "app.kubernetes.io/component": "operator" };
    const health = f.port("health", 8081);
    const headless = f.service(chart, { name, selector: operatorLabels, clusterIP: "None", ports: [health] });

    // Each pod takes its shard, and its queue, from the ordinal in its hostname.
    f.statefulSet(chart, {
      name,
      annotations: needsBuildFor(values.messaging),
      selector: labels,
      serviceName: headless.name,
      replicas: values.replicaCount,
      podManagementPolicy: "Parallel",
      pod: {
        ...pod,
        labels: operatorLabels,
        containers: [
          {
            name: "manager",
            ...image,
            args: [
              ...f.flags({
                "aws-region": values.awsRegion,
                "base-domain": values.baseDomain,
                "health-probe-bind-address": `:${health.containerPort}`,
                "sqs-status-queue-url-prefix": values.sqsQueueUrlPrefix,
                "dynamo-poll-interval": dynamodb.pollInterval,
                "dynamo-relist-interval": dynamodb.relistInterval,
                "dynamo-max-lookback": dynamodb.maxLookback,
              }),
              ...(values.extraArgs ?? []),
            ],
            env: [
              database,
              { name: "REPLICA_COUNT", value: `${values.replicaCount}` },
              ...(values.extraEnv ?? []),
            ],
            ports: [health],
            livenessProbe: f.httpProbe(health, "/healthz", { initialDelaySeconds: 15, periodSeconds: 20 }),
            readinessProbe: f.httpProbe(health, "/readyz", { initialDelaySeconds: 5, periodSeconds: 10 }),
            resources: values.resources,
          },
        ],
      },
    });

    if (!compactor.enabled) return;
    const compactorLabels = { ...labels, "app.kubernetes.io/component": "compactor" };
    const metrics = f.port("metrics", 9090);
    f.deployment(chart, {
      name: "hyperfleet-db-compactor",
      labels: compactorLabels,
      selector: compactorLabels,
      replicas: 1,
      strategy: { type: "Recreate" },
      pod: {
        ...pod,
        containers: [
          {
            name: "compactor",
            ...image,
            command: ["/app/compactor"],
            args: [
              ...f.flags({
                interval: compactor.interval,
                retention: compactor.retention,
                "metrics-bind-address": `:${metrics.containerPort}`,
              }),
              ...(compactor.extraArgs ?? []),
            ],
            env: [database, ...(compactor.extraEnv ?? [])],
            ports: [metrics],
            livenessProbe: f.httpProbe(metrics, "/healthz", { initialDelaySeconds: 5, periodSeconds: 30 }),
            resources: compactor.resources,
          },
        ],
      },
    });
  },
});
