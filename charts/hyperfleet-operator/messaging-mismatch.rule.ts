import * as f from "fleetc";
import { unknownFlags } from "./messaging.js";
import type { Values } from "./values.js";

export default f.defineRule<Values>({
  description:
    "The operator gets only flags that a build for its aws.messaging takes. It exits on any other.",
  severity: "warning",

  check({ apps, report }) {
    for (const app of apps) {
      const { sqsQueueUrlPrefix, dynamodb } = app.values;
      const findings = unknownFlags(app, [
        ["sqsQueueUrlPrefix", sqsQueueUrlPrefix, "sqs"],
        ["dynamodb.pollInterval", dynamodb?.pollInterval, "poll"],
        ["dynamodb.relistInterval", dynamodb?.relistInterval, "poll"],
        ["dynamodb.maxLookback", dynamodb?.maxLookback, "poll"],
      ]);
      for (const finding of findings) report(app, finding);
    }
  },
});
