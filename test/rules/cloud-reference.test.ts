import { expect, test } from "vitest";
import { agent, TABLE_ARN, verdicts } from "../terraform/agent.js";
import { awsFleet, AZURE_FILE, azureFleet, MC1, RC, REGION_FILE, SQS } from "../terraform/stacks.js";
import { problemsOf } from "../support/project.js";

const overlaid = (app, values) => ({
  ...awsFleet(SQS),
  "config/test/defaults.yaml": `apps:\n  ${app}:\n    values:\n      ${values}\n`,
});
const queueUrl = (account, name) => `https://sqs.us-east-1.amazonaws.com/${account}/${name}`;

test.each([
  [
    "a queue URL in another account",
    "kube-applier",
    `kubeApplier: {config: {sqsQueueUrl: "${queueUrl("999999999999", "mc1-specs-notifications")}"}}`,
    "the queue mc1-specs-notifications of account 999999999999 in us-east-1, which no stack creates",
  ],
  [
    "another cluster's queue",
    "kube-applier",
    `kubeApplier: {config: {sqsQueueUrl: "${queueUrl(MC1, "mc1-specs-notifications")}"}}`,
    "role mc1-specs-b-kube-applier cannot use mc1-specs-notifications",
  ],
  [
    "another cluster's tables",
    "kube-applier",
    "global: {cluster_name: mc1}",
    "role mc1-specs-b-kube-applier cannot use mc1-specs-applydesires",
  ],
  [
    "a queue prefix that names nothing",
    "hyperfleet-operator",
    `sqsQueueUrlPrefix: ${queueUrl(RC, "operator-")}`,
    "which no stack creates",
  ],
])("error: an override to %s, at its line", async (_, app, values, message) => {
  const [first] = await problemsOf(overlaid(app, values));
  expect(first).toMatchObject({
    rule: "cloud-reference",
    severity: "error",
    at: { file: "config/test/defaults.yaml", line: 4 },
    message: expect.stringContaining(message),
  });
});

test("error: a Cosmos DB container that no stack creates", async () => {
  const files = azureFleet([1], (region) => {
    region.apps["kube-applier-azure"].values.cosmosDB = { containerName: "Manifests-MC-9" };
    return region;
  });
  expect(await problemsOf(files)).toMatchObject([
    {
      rule: "cloud-reference",
      severity: "error",
      at: { file: AZURE_FILE },
      message: expect.stringMatching(/container Manifests-MC-9 .* which no stack creates/),
    },
  ]);
});

test.each([
  [
    "Manifests-MC-2",
    [expect.stringMatching(/^error cloud-reference: .* on which the pod's identity has no role$/)],
  ],
  ["Fleet", []],
])("a cluster that is given the container %s", async (containerName, expected) => {
  const files = azureFleet([1, 2], (region) => {
    const first = region.clusters["mgmt-1"];
    const { principalId } = first.azure.kubeApplierIdentity;
    first.azure.cosmos.grants.applier = { principalId, containers: { Fleet: "write" } };
    first.apps = { "kube-applier-azure": { values: { cosmosDB: { containerName } } } };
    return region;
  });
  expect(await verdicts(files)).toEqual(expected);
});

const READ = 'Action: "dynamodb:GetItem"';
const FOREIGN = { flags: { table: TABLE_ARN.replace(MC1, RC) } };
const OWN = { flags: { table: TABLE_ARN } };
const ALLOW_FOREIGN = `role([{ ${READ}, Resource: "${FOREIGN.flags.table}" }]);`;
const admit = (where, principal) =>
  `${where}.add("aws_dynamodb_resource_policy", "jobs", { resource_arn: table(${where}).ref("arn"),
     depends_on: ${where === "stack" ? '["aws_iam_role.agent"]' : "undefined"},
     policy: f.iamPolicy({ Principal: { AWS: stack.arn("iam", "${principal}") }, ${READ}, Resource: "*" }) });`;
const queues = (...ordinals) =>
  `role([{ Action: "sqs:*", Resource: "*" }]);
   for (const n of ${JSON.stringify(ordinals)}) stack.add("aws_sqs_queue", "q" + n, { name: "jobs-" + n });`;
const SHARDS = { workload: "statefulSet", replicas: 2, flags: { queues: queueUrl(MC1, "jobs-") } };

test.each([
  ["error", "that is not in the role's policy", "table(); role();", OWN],
  ["error", "that is not in the resource's policy", `table(other); ${ALLOW_FOREIGN}`, FOREIGN],
  ["error", "that is not in the role's policy", `role(); ${admit("other", "role/agent")}`, FOREIGN],
  [
    "error",
    "that is denied",
    `table(); role([{ ${READ}, Resource: "*" }, { Effect: "Deny", Action: "dynamodb:*", Resource: "*" }]);`,
    OWN,
  ],
  ["error", "names 3 queues for 2 replicas", queues(0, 1, 2), SHARDS],
  ["error", "names no queue for replica 0", queues(1, 2), SHARDS],
  ["warning", "which no stack creates", ALLOW_FOREIGN, FOREIGN],
])("%s: %s", async (severity, message, cloud, options) => {
  expect(await verdicts(agent(cloud, options))).toEqual([
    expect.stringMatching(`^${severity} cloud-reference: .*${message}$`),
  ]);
});

test.each([
  ["a wildcard in the role's policy", 'table(); role([{ Action: "dynamodb:Get*", Resource: "*" }]);', OWN],
  ["the table's policy alone, within an account", `role(); ${admit("stack", "role/agent")}`, OWN],
  ["both policies, across accounts", ALLOW_FOREIGN + admit("other", "role/agent"), FOREIGN],
  ["a table that trusts the role's whole account", ALLOW_FOREIGN + admit("other", "root"), FOREIGN],
  ["a queue for each replica", queues(0, 1), SHARDS],
  ["a pod that gets its role elsewhere", "", FOREIGN],
  ["a suppression", "role();", { ...OWN, app: { suppress: { "cloud-reference": "Made by hand." } } }],
])("silent: %s", async (_, cloud, options) => {
  expect(await verdicts(agent(cloud, options))).toEqual([]);
});

test("silent: any override, when the stacks are turned off", async () => {
  const files = overlaid("kube-applier", "global: {cluster_name: other}");
  files[REGION_FILE] = { ...files[REGION_FILE], terraform: { enabled: false } };
  expect(await verdicts(files)).toEqual([]);
});
