import * as f from "fleetc";
import { unknownFlags } from "../hyperfleet-operator/messaging.js";
import type { Values } from "./values.js";

export default f.defineRule<Values>({
  description:
    "kube-applier gets only flags that a build for its aws.messaging takes, and has its operator's messaging.",
  severity: "warning",

  check({ apps, cluster, fleet, report }) {
    for (const app of apps) {
      const { config } = app.values.kubeApplier;
      const findings = unknownFlags(app, [
        ["kubeApplier.config.sqsQueueUrl", config.sqsQueueUrl, "sqs"],
        ["kubeApplier.config.fullResyncPeriod", config.fullResyncPeriod, "sqs"],
        ["kubeApplier.config.dynamoPollInterval", config.dynamoPollInterval, "poll"],
        ["kubeApplier.config.dynamoRelistInterval", config.dynamoRelistInterval, "poll"],
        ["kubeApplier.config.dynamoLookbackMax", config.dynamoLookbackMax, "poll"],
      ]);
      for (const finding of findings) report(app, finding);
    }

    // The tables get the streams, pipes or index of this cluster's messaging, and the operator reads them too.
    const regional = `${cluster.environment}/${cluster.region}/${cluster.regionalCluster ?? ""}`;
    const theirs = fleet.appsOn(regional).find(({ chart }) => chart === "hyperfleet-operator")?.cluster
      .aws.messaging;
    if (theirs === undefined || theirs === cluster.aws.messaging) return;
    report(cluster, {
      path: "aws.messaging",
      message: `aws.messaging is ${cluster.aws.messaging}, but the region's operator has ${theirs} and would hear of no status`,
      remedy: "Set aws.messaging once for the whole region.",
    });
  },
});
