import { expect, test } from "vitest";
import { lint } from "../../src/commands/lint/lint.js";
import { agent, verdicts } from "../terraform/agent.js";
import { MC1 } from "../terraform/stacks.js";
import { configMap, fleet } from "../sources/fleet.js";
import { problemsOf, project } from "../support/project.js";

const RULE_FILE = "charts/agent/team.rule.ts";
const rule = (body, check = "check") => `import * as f from "fleetc";
export default f.defineRule({
  description: "Everything names its team.",
  severity: "error",
  ${check}({ objects, apps, cluster, resources, fleet, report }) { ${body} },
});`;
const withRule = (body, settings = "{}", cloud = "") => ({
  ...agent(cloud),
  [RULE_FILE]: rule(body),
  "config/test/defaults.yaml": settings,
});

const UNLABELLED = `for (const object of objects)
  if (object.kind === "Deployment" && !object.metadata.labels?.team) report(object, { message: "has no team label" });`;

test.each([
  [UNLABELLED, "Deployment agent/agent: has no team label", { file: "config/defaults.yaml", line: 2 }],
  [
    'report(apps[0], { path: "size", message: `size ${apps[0].values.size}` })',
    "size 3",
    { file: "config/test/defaults.yaml", line: 3 },
  ],
  [
    'report(cluster, { path: "aws.messaging", message: cluster.id })',
    "test/us-east-1/one",
    { file: "config/test/defaults.yaml", line: 4 },
  ],
  [
    'for (const one of resources("aws_dynamodb_resource_policy")) report(one, { message: one.args.resource_arn })',
    `aws_dynamodb_resource_policy.p in 10-agent: arn:aws:dynamodb:us-east-1:${MC1}:table/jobs`,
    { file: "config/test/us-east-1.yaml", line: 2 },
  ],
])("a chart's rule reports with %s", async (body, message, at) => {
  const settings = "apps:\n  agent:\n    values: {size: 3}\naws: {messaging: sqs}\n";
  const cloud =
    'stack.add("aws_dynamodb_resource_policy", "p", { resource_arn: table().ref("arn"), policy: undefined });';
  expect(await problemsOf(withRule(body, settings, cloud))).toMatchObject([
    {
      rule: "team",
      severity: "error",
      message,
      remedy: "Everything names its team.",
      at,
      clusters: ["test/us-east-1/one"],
    },
  ]);
});

test("it covers its own chart's apps, and sees the rest as the fleet", async () => {
  const body = "report(cluster, { message: [objects, apps, fleet.apps].map((list) => list.length).join() })";
  const apps = {
    agent: { where: { labels: { agent: "yes" } } },
    notes: { chart: { manifests: "./notes.yaml" } },
  };
  const settings = {
    clusters: { one: { labels: { agent: "yes" } }, two: {} },
    terraform: { enabled: false },
  };
  const files = { ...withRule(body), ...fleet(apps, settings), "notes.yaml": configMap("notes", "{}") };
  expect(await verdicts(files)).toEqual(["error team: 2,1,3"]);
});

test.each([
  [UNLABELLED, "policy: {rules: {team: warning}}", ["warning team"]],
  [UNLABELLED, "policy: {rules: {team: 'off'}}", []],
  [UNLABELLED, "apps: {agent: {suppress: {team: Shared.}}}", []],
  ['report(cluster, { message: "x" })', "apps: {agent: {suppress: {team: Shared.}}}", []],
  ['report(cluster, { message: "x", unsure: true })', "{}", ["warning team"]],
  ["", "apps: {agent: {suppress: {team: Shared.}}}", ["warning suppression-unused"]],
  [UNLABELLED, "apps: {agent: {enabled: false}}\npolicy: {rules: {team: error}}", []],
])("policy and suppressions apply to %s with %s", async (body, settings, expected) => {
  expect((await verdicts(withRule(body, settings))).map((line) => line.split(":")[0])).toEqual(expected);
});

test("its id is suggested for a misspelling, and lint knows it", async () => {
  expect(await problemsOf(withRule("", "policy: {rules: {teem: error}}"))).toMatchObject([
    { remedy: 'Did you mean "team"?' },
  ]);
  const object = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "a", annotations: { "suppress.fleetc.dev/team": "Shared." } },
  };
  expect(lint({ base: project({ ...withRule(""), "a.yaml": object }), paths: ["a.yaml"] }).findings).toEqual(
    [],
  );
});

test.each([
  [RULE_FILE, rule("objects[9].kind"), "the chart agent failed", 5],
  [RULE_FILE, rule('report({}, { message: "x" })'), "not on the cluster being checked", 5],
  [RULE_FILE, rule('report(cluster, "x")'), "a finding needs a message", 5],
  [RULE_FILE, rule("", "async check"), "check() is async", 1],
  [RULE_FILE, rule("").replace('"error"', '"fatal"'), "the default export is not a rule", 1],
  ["charts/agent/Team Label.rule.ts", rule(""), "is not a valid id", 1],
])("a broken rule is an error in %s: %#", async (file, code, message, line) => {
  expect(await problemsOf({ ...agent(""), [file]: code })).toMatchObject([
    { severity: "error", at: { file, line }, message: expect.stringContaining(message) },
  ]);
});
