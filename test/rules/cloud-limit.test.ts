import { expect, test } from "vitest";
import { agent, verdicts } from "../terraform/agent.js";
import { awsFleet, cluster, CLUSTERS, MC1, operatorValues, REGION_FILE, SQS } from "../terraform/stacks.js";
import { problemsOf } from "../support/project.js";

const named = (length) =>
  awsFleet({ clusters: { regional: CLUSTERS.regional, ["m".repeat(length)]: cluster("management", MC1) } });

test("error: a cluster's name that is too long for its role", async () => {
  expect(await problemsOf(named(52))).toMatchObject([
    {
      rule: "cloud-limit",
      at: { file: REGION_FILE, line: 6, column: 3 },
      message: expect.stringMatching(/IAM role m+-kube-applier has 65 characters, and the limit is 64/),
      remedy: "Shorten the cluster's name by 1 character.",
    },
  ]);
});

test("error: three operator replicas under streams, once and at their line", async () => {
  const three = "apps:\n  hyperfleet-operator:\n    values: {replicaCount: 3}\n";
  expect(await problemsOf({ ...awsFleet(), "config/test/defaults.yaml": three })).toMatchObject([
    {
      rule: "cloud-limit",
      at: { file: "config/test/defaults.yaml", line: 3, column: 14 },
      remedy: "Set aws.messaging: poll or sqs, or run fewer replicas.",
    },
  ]);
});

test("error: sqs in GovCloud, once for all its clusters", async () => {
  const files = { ...awsFleet({}, "us-gov-west-1"), "config/test/defaults.yaml": "aws:\n  messaging: sqs\n" };
  expect(await problemsOf(files)).toMatchObject([
    {
      rule: "cloud-limit",
      at: { file: "config/test/defaults.yaml", line: 2, column: 3 },
      message: expect.stringContaining("EventBridge Pipes, which GovCloud (us-gov-west-1) does not have"),
      clusters: ["test/us-gov-west-1/mc1", "test/us-gov-west-1/mc1-specs-b"],
    },
  ]);
});

test.each(["il-central-1", "eusc-de-east-1"])(
  "warning: sqs in %s, where AWS lists no Pipes",
  async (region) => {
    expect(await verdicts(awsFleet(SQS, region))).toEqual([
      `warning cloud-limit: aws.messaging is sqs, and that needs EventBridge Pipes, for which AWS lists no endpoint in ${region}`,
    ]);
  },
);

/** A role whose inline policy is exactly this long. */
const inlinePolicy = (length) => `
  const statement = (Resource) => ({ Action: "s3:GetObject", Resource });
  role([statement("x".repeat(${length} - JSON.stringify(f.iamPolicy(statement(""))).length))]);`;
const queuePolicy = (statements) =>
  `stack.add("aws_sqs_queue", "jobs", { name: "jobs", policy: f.iamPolicy(...Array(${statements}).fill({ Action: "sqs:*" })) });`;
const attached = (attribute, action) =>
  `stack.add("aws_dynamodb_resource_policy", "jobs", { resource_arn: table().ref("${attribute}"), policy: f.iamPolicy({ Action: "dynamodb:${action}" }) });`;
const pipes = (amount) =>
  `const source = table().ref("stream_arn");
   for (let n = 0; n < ${amount}; n++) stack.add("aws_pipes_pipe", "p" + n, { name: "p" + n, source });`;

test.each([
  ["10241 characters of inline policies, and AWS allows 10240", inlinePolicy(10_241)],
  ["21 statements, and AWS allows 20", queuePolicy(21)],
  ["GetRecords, which is invalid in a table's policy", attached("arn", "GetRecords")],
  ["ListStreams, which is invalid in a stream's policy", attached("stream_arn", "ListStreams")],
  ["has 3 readers, and a stream takes at most 2", pipes(3)],
  ["has 81 characters, and the limit is 80", 'stack.add("aws_sqs_queue", "q", { name: "q".repeat(81) });'],
])("error: %s", async (message, cloud) => {
  expect(await verdicts(agent(cloud))).toEqual([expect.stringMatching(`^error cloud-limit: .*${message}$`)]);
});

test.each([
  ["a name that just fits", named(51)],
  ["two replicas under streams", awsFleet(operatorValues({ replicaCount: 2 }))],
  [
    "three replicas whose tables are made elsewhere",
    awsFleet({ terraform: { enabled: false }, ...operatorValues({ replicaCount: 3 }) }),
  ],
  [
    "thirty replicas under poll",
    awsFleet({ aws: { messaging: "poll" }, ...operatorValues({ replicaCount: 30 }) }),
  ],
  ["poll in GovCloud", awsFleet({ aws: { messaging: "poll" } }, "us-gov-west-1")],
  ["sqs in China", awsFleet(SQS, "cn-north-1")],
  ["ten replicas under sqs", awsFleet({ ...SQS, ...operatorValues({ replicaCount: 10 }) })],
  ["streams in GovCloud", awsFleet({}, "us-gov-west-1")],
  ["policies at their limits", agent(inlinePolicy(10_240) + queuePolicy(20))],
  ["a stream's action in its own policy", agent(attached("stream_arn", "GetRecords"))],
  ["two pipes on a stream", agent(pipes(2))],
])("silent: %s", async (_, files) => {
  expect(await verdicts(files)).toEqual([]);
});
