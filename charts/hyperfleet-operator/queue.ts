import * as f from "fleetc";

/** What a pod does with its queue. */
export const RECEIVE = [
  "sqs:ReceiveMessage",
  "sqs:DeleteMessage",
  "sqs:ChangeMessageVisibility",
  "sqs:GetQueueAttributes",
];

/** Adds a queue, and a policy that admits only some topics of one account. Their ARNs may hold wildcards. */
export function notificationQueue(
  stack: f.CloudStack,
  label: string,
  name: string,
  from: { readonly account: string; readonly topics: readonly string[] },
) {
  // A message only says that a document changed, and the next full scan finds that too. So none is kept for long.
  const queue = stack.add("aws_sqs_queue", label, {
    name,
    sqs_managed_sse_enabled: true,
    message_retention_seconds: 300,
    visibility_timeout_seconds: 30,
    receive_wait_time_seconds: 20,
  });
  const policy = stack.add("aws_sqs_queue_policy", label, {
    queue_url: queue.ref("url"),
    policy: f.iamPolicy({
      Principal: { Service: "sns.amazonaws.com" },
      Action: "sqs:SendMessage",
      Resource: queue.ref("arn"),
      Condition: {
        ArnLike: { "aws:SourceArn": from.topics },
        StringEquals: { "aws:SourceAccount": from.account },
      },
    }),
  });
  return { arn: queue.ref("arn"), ready: policy.address };
}
