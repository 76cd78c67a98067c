import * as f from "fleetc";
import { DESIRES } from "./names.js";
import type { Values } from "./values.js";

const MOST_READERS = 2;
const STATUS_STREAM = new RegExp(`-status-(${DESIRES.join("|")})/stream/`);

export default f.defineRule<Values>({
  description:
    "With aws.messaging: streams, a status stream has at most two readers, and each replica is one.",
  severity: "error",

  check({ apps, cluster, region, report }) {
    if (cluster.aws.messaging !== "streams" || cluster.name !== cluster.regionalCluster) return;
    const statusStreamsIn = (type: string, argument: string) =>
      region
        .resources(type)
        .map(({ args }) => args[argument])
        .filter((arn) => typeof arn === "string" && STATUS_STREAM.test(arn));

    // The operator is admitted by each stream's own policy. Without one, the tables are not the fleet's.
    const streams = statusStreamsIn("aws_dynamodb_resource_policy", "resource_arn");
    if (streams.length === 0) return;
    const piped = statusStreamsIn("aws_pipes_pipe", "source");
    const others = Math.max(...streams.map((stream) => piped.filter((source) => source === stream).length));

    for (const app of apps) {
      const { replicaCount } = app.values;
      if (replicaCount + others <= MOST_READERS) continue;
      const beside = others === 0 ? "" : ` beside ${others} other reader${others === 1 ? "" : "s"}`;
      report(app, {
        path: "replicaCount",
        message: `${app.name} has ${replicaCount} replicas that each read the same DynamoDB streams${beside}, and a stream takes at most ${MOST_READERS} readers`,
        remedy: "Set aws.messaging: poll or sqs, or run fewer replicas.",
      });
    }
  },
});
