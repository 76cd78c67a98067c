import * as f from "fleetc";
import { DESIRES, operatorRole, statusQueues, statusTopic } from "./names.js";
import { notificationQueue, RECEIVE } from "./queue.js";
import type { Values } from "./values.js";

/**
 * Nothing here names a management cluster, so this stack stays the same size however many there are.
 * Each table's own policy admits the operator, which is enough within one account.
 */
export const cloud: f.CloudDeclaration<Values> = ({ replicaCount, awsRegion }, fleet, cloud) => {
  if (awsRegion !== fleet.region) {
    const message = `is ${awsRegion}, but the region's tables are created in ${fleet.region}`;
    cloud.refuse("values.awsRegion", message, "Leave it out, and it is derived.");
  }
  const stack = cloud.stack("10-hyperfleet-operator", { account: "aws.accountId" });

  const topics = DESIRES.map((desire) => stack.arn("sns", statusTopic("*", desire)));
  const queues = statusQueues(fleet.cluster, fleet.aws.messaging === "sqs" ? replicaCount : 0).map(
    (name, ordinal) =>
      notificationQueue(stack, `status_${ordinal}`, name, { account: stack.account, topics }).arn,
  );

  f.podIdentity(stack, "operator", {
    name: operatorRole(fleet.cluster),
    fleet,
    serviceAccount: cloud.serviceAccount(),
    allow: queues.length > 0 ? [{ Action: RECEIVE, Resource: queues }] : [],
  });
};
