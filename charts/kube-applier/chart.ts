import * as f from "fleetc";
import { needsBuildFor } from "../hyperfleet-operator/messaging.js";
import { cloud } from "./cloud.js";
import { specsQueue, tablePrefix } from "./names.js";
import { values } from "./values.js";

const LOOPBACK = /^(127\.[0-9.]+|localhost|\[(::1|(0+:){7}0*1)\]):/;

export default f.chart({
  description: "Applies a management cluster's desired objects from DynamoDB, and writes their status back.",
  version: "0.5.0",
  values,

  derive: ({ environment, region, cluster, role, aws }) => ({
    global: {
      environment,
      cluster_name: cluster,
      cluster_type: role === "regional" || role === "management" ? (`${role}-cluster` as const) : undefined,
      aws_region: region,
      aws_account_id: aws.accountId,
      rc_aws_account_id: aws.regionalAccountId,
    },
    kubeApplier: {
      config: {
        messaging: aws.messaging,
        sqsQueueUrl:
          aws.messaging === "sqs" && aws.accountId !== undefined
            ? f.sqsQueueUrl({ region, account: aws.accountId }, specsQueue(cluster))
            : undefined,
      },
    },
  }),

  check: ({ kubeApplier }, { aws }) =>
    aws.messaging === "sqs" && !kubeApplier.config.sqsQueueUrl
      ? {
          value: "kubeApplier.config.sqsQueueUrl",
          message: "is empty, but aws.messaging is sqs, so the controller would hear of no change",
          remedy: "Leave it out and set aws.accountId, and it is derived.",
        }
      : undefined,

  cloud,

  build(chart, { kubeApplier, global, nameOverride, fullnameOverride }) {
    const { deployment, config } = kubeApplier;
    const name = fullnameOverride || nameOverride || "kube-applier";
    const selector = f.standardLabels(chart, nameOverride || "kube-applier");

    const metrics = f.port("metrics", f.listenPort(config.metricsListenAddress));
    const healthz = f.port("healthz", f.listenPort(config.healthzListenAddress));
    f.failIf(
      chart,
      metrics.containerPort === healthz.containerPort,
      `metricsListenAddress and healthzListenAddress both use port ${healthz.containerPort}`,
      "Give each its own port.",
    );
    f.failIf(
      chart,
      LOOPBACK.test(config.healthzListenAddress),
      "healthzListenAddress is a loopback address, which the kubelet's probes cannot reach",
      "Listen on every interface, as :8083 does.",
    );

    // A bare table name would resolve in this cluster's own account, where there is no such table.
    const regional = { region: global.aws_region, account: global.rc_aws_account_id };
    const table = (side: "specs" | "status") =>
      f.awsArn("dynamodb", regional, `table/${tablePrefix(global.cluster_name, side)}`);

    f.namespace(chart);
    const account = f.serviceAccount(chart, { name: kubeApplier.serviceAccount.name, automountToken: true });
    f.clusterRole(chart, {
      name,
      boundTo: account,
      rules: [
        f.allow(f.MANAGE, "coordination.k8s.io", "leases"),
        ...kubeApplier.rbac.rules,
        f.allow(["create", "patch"], "", "events"),
      ],
    });

    const patience = { timeoutSeconds: 5, failureThreshold: 3 };
    f.deployment(chart, {
      name,
      annotations: needsBuildFor(config.messaging),
      selector,
      replicas: deployment.replicas,
      strategy: { type: "RollingUpdate", rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } },
      pod: {
        serviceAccount: account,
        labels: deployment.podLabels,
        annotations: deployment.podAnnotations,
        nodeSelector: deployment.nodeSelector,
        tolerations: deployment.tolerations,
        affinity: deployment.affinity,
        priorityClassName: deployment.priorityClassName,
        imagePullSecrets: deployment.imagePullSecrets,
        containers: [
          {
            name: "kube-applier",
            ...f.image(kubeApplier.image),
            args: [
              ...f.flags({
                "management-cluster": global.cluster_name,
                "aws-region": global.aws_region,
                namespace: f.release.namespace,
                "specs-table": table("specs"),
                "status-table": table("status"),
                "metrics-listen-address": config.metricsListenAddress,
                "healthz-listen-address": config.healthzListenAddress,
                "leader-election-id": config.leaderElectionId,
                "log-verbosity": config.logVerbosity,
                "exit-on-panic": config.exitOnPanic,
                "sqs-queue-url": config.sqsQueueUrl,
                "aws-endpoint-url": config.awsEndpointUrl,
                "full-resync-period": config.fullResyncPeriod,
                "dynamo-poll-interval": config.dynamoPollInterval,
                "dynamo-relist-interval": config.dynamoRelistInterval,
                "dynamo-max-lookback": config.dynamoLookbackMax,
              }),
              ...(deployment.extraArgs ?? []),
            ],
            env: deployment.extraEnv,
            ports: [metrics, healthz],
            livenessProbe: f.httpProbe(healthz, "/healthz", {
              initialDelaySeconds: 15,
              periodSeconds: 20,
              ...patience,
            }),
            readinessProbe: f.httpProbe(healthz, "/healthz", {
              initialDelaySeconds: 5,
              periodSeconds: 10,
              ...patience,
            }),
            resources: deployment.resources,
          },
        ],
      },
    });

    f.service(chart, { name, selector, type: "ClusterIP", ports: [metrics, healthz] });

    const { enabled, interval, scrapeTimeout } = kubeApplier.metrics?.serviceMonitor ?? {};
    if (enabled) f.serviceMonitor(chart, { name, selector, port: metrics, interval, scrapeTimeout });
  },
});
