import * as f from "fleetc";
import { operatorRole, statusQueues } from "../hyperfleet-operator/names.js";
import { notificationQueue, RECEIVE } from "../hyperfleet-operator/queue.js";
import type { Values as OperatorValues } from "../hyperfleet-operator/values.js";
import { APPLIER, polling, READ_STREAM } from "./access.js";
import { addMessaging } from "./messaging.js";
import { applierRole, specsQueue, specsTopic, tableNames, type Side } from "./names.js";
import { addTables } from "./tables.js";
import type { Values } from "./values.js";

/** A role must exist before a table's policy names it, and a topic before its subscription. Hence three stacks. */
export const cloud: f.CloudDeclaration<Values> = (_, fleet, cloud) => {
  const { cluster, aws } = fleet;
  const own = cloud.stack("20-kube-applier-role", { account: "aws.accountId" });
  const regional = cloud.stack("30-kube-applier-tables", { account: "aws.regionalAccountId" });
  const operator = operatorOf(cloud, regional);
  const queue = own.arn("sqs", specsQueue(cluster));

  // Exact ARNs: mc1-specs-* would also match the tables of a cluster named mc1-specs-b.
  const arns = (side: Side) =>
    tableNames(cluster, side).map(({ name }) => regional.arn("dynamodb", `table/${name}`));
  const [specs, status] = [arns("specs"), arns("status")];
  const toHearOfChanges = {
    streams: () => [{ Action: READ_STREAM, Resource: specs.map((arn) => `${arn}/stream/*`) }],
    sqs: () => [{ Action: RECEIVE, Resource: queue }],
    poll: () => polling([...specs, ...status]),
  }[aws.messaging];
  f.podIdentity(own, "kube_applier", {
    name: applierRole(cluster),
    fleet,
    serviceAccount: cloud.serviceAccount(),
    allow: [
      { Action: APPLIER.specs, Resource: specs },
      { Action: APPLIER.status, Resource: status },
      ...toHearOfChanges(),
    ],
  });

  const applier = own.arn("iam", `role/${applierRole(cluster)}`);
  const tables = addTables(regional, fleet, { applier, operator: operator?.role });
  if (aws.messaging !== "sqs") return;

  const subscriber = aws.subscriberRole?.startsWith("arn:")
    ? aws.subscriberRole
    : own.arn("iam", aws.subscriberRole === undefined ? "root" : `role/${aws.subscriberRole}`);
  addMessaging(regional, cluster, {
    tables,
    subscriber,
    specsQueue: queue,
    statusQueues: operator?.queues ?? [],
  });
  addSubscription(cloud.stack("40-kube-applier-subscription", { account: "aws.accountId" }), regional, fleet);
};

/** The operator's role and queues. A region whose operator is not in the fleet has none to name. */
function operatorOf(cloud: f.Cloud, regional: f.CloudStack) {
  const app = cloud.regionalApp("hyperfleet-operator");
  if (app === undefined) return undefined;
  const { cluster, aws } = app.fleet;
  const known = [aws.accountId, regional.account].filter((id) => /^[0-9]+$/.test(id ?? ""));
  if (new Set(known).size > 1) {
    cloud.refuse(
      "aws.regionalAccountId",
      `is ${regional.account}, but the operator on ${cluster} looks for tables in its own account`,
      "Leave it out, and it is the regional cluster's account.",
    );
  }
  const { replicaCount } = app.values as OperatorValues;
  return {
    role: regional.arn("iam", `role/${operatorRole(cluster)}`),
    queues: statusQueues(cluster, aws.messaging === "sqs" ? replicaCount : 0).map((name) =>
      regional.arn("sqs", name),
    ),
  };
}

/** Made from the queue's account, a cross-account subscription needs no confirmation. */
function addSubscription(stack: f.CloudStack, regional: f.CloudStack, { cluster, aws }: f.FleetFacts): void {
  const topic = regional.arn("sns", specsTopic(cluster));
  const queue = notificationQueue(stack, "specs", specsQueue(cluster), {
    account: regional.account,
    topics: [topic],
  });
  if (aws.manageSubscription === false) {
    stack.output("topic_arn", topic);
    stack.output("queue_arn", queue.arn);
    return;
  }
  stack.add("aws_sns_topic_subscription", "specs", {
    topic_arn: topic,
    protocol: "sqs",
    endpoint: queue.arn,
    raw_message_delivery: true,
    depends_on: [queue.ready],
  });
}
