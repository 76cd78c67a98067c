import { expect, test } from "vitest";
import { agent, verdicts } from "../terraform/agent.js";

const subscribe = (from, endpoint, protocol = "sqs") =>
  `${from}.add("aws_sns_topic_subscription", "s", { topic_arn: other.arn("sns", "jobs"), protocol: "${protocol}", endpoint: ${endpoint} });`;

test.each([
  [
    "aws_sns_topic_subscription.s in 20-agent subscribes an endpoint of another account",
    subscribe("other", 'stack.arn("sqs", "jobs")'),
  ],
  ["of another account", subscribe("other", 'stack.arn("lambda", "function:jobs")', "lambda")],
])("warning: %s (%#)", async (message, cloud) => {
  const found = await verdicts(agent(cloud));
  expect(found).toEqual([expect.stringContaining("warning subscription-unconfirmed: agent: ")]);
  expect(found[0]).toContain(message);
});

test.each([
  [
    "from the queue's account",
    subscribe("stack", 'stack.add("aws_sqs_queue", "q", { name: "jobs" }).ref("arn")'),
  ],
  ["within one account", subscribe("other", 'other.arn("sqs", "jobs")')],
  ["a URL", subscribe("other", '"https://example.com/hook"', "https")],
])("silent: %s", async (_, cloud) => {
  expect(await verdicts(agent(cloud))).toEqual([]);
});
