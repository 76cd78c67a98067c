import { expect, test } from "vitest";
import { agent, verdicts } from "../terraform/agent.js";

const pipe = (args) => `stack.add("aws_pipes_pipe", "p", { name: "p", ${args} });`;
const template = (input_template) => pipe(`target_parameters: ${JSON.stringify({ input_template })}`);
const starting = (kind, position) =>
  pipe(`source_parameters: [{ ${kind}_parameters: { starting_position: "${position}" } }]`);
const RAW = '{"id": <$.dynamodb.Keys.id.S>, "table": "jobs"}';

test.each([
  ["has a JSON-encoded input template", template(JSON.stringify({ id: "<$.dynamodb.Keys.id.S>" }))],
  ["JSON-encoded", template('{"id":"\\u003c$.id\\u003e"}')],
  ["JSON-encoded", template(JSON.stringify(RAW))],
  ["JSON-encoded", template({ id: "<$.id>" })],
  ["starts at LATEST", starting("dynamodb_stream", "LATEST")],
  ["starts at LATEST", starting("kinesis_stream", "LATEST")],
  ["has a target in another account", pipe('target: other.arn("sqs", "jobs")')],
])("warning: %s (%#)", async (message, cloud) => {
  const found = await verdicts(agent(cloud));
  expect(found).toEqual([expect.stringContaining("warning pipe-misconfigured: agent: ")]);
  expect(found[0]).toContain(message);
});

test.each([
  ["a raw template", template(RAW)],
  ["a path within a sentence", template('{"text": "job <$.id> changed"}')],
  ["a template with no path", template(JSON.stringify({ changed: true }))],
  ["TRIM_HORIZON", starting("dynamodb_stream", "TRIM_HORIZON")],
  ["a target in its own account", pipe('target: stack.add("aws_sns_topic", "t", { name: "t" }).ref("arn")')],
  ["another account's event bus", pipe('target: other.arn("events", "event-bus/jobs")')],
])("silent: %s", async (_, cloud) => {
  expect(await verdicts(agent(cloud))).toEqual([]);
});
