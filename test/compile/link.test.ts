// What only several regions show, whether they are compiled together, one after another, or reused.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { InputError } from "../../src/base/errors.js";
import { Project } from "../../src/base/project.js";
import { compileChanged } from "../../src/compile/changed.js";
import { parseSelection } from "../../src/model/selection.js";
import { writeTree } from "../support/files.js";
import { project } from "../support/project.js";

const QUEUES = `import * as f from "fleetc";
import { z } from "zod";
export default f.defineConcreteChart({
  description: "Makes a role and a queue, and reads one.",
  values: z.object({ role: z.string(), makes: z.string(), reads: z.string().default("none") }),
  build(chart, { reads }) {
    const image = "registry.example.com/a@sha256:${"1".repeat(64)}";
    const pod = { serviceAccount: f.serviceAccount(chart, { name: "a" }), containers: [{ name: "a", image, args: ["--queue=" + reads] }] };
    f.deployment(chart, { name: "a", selector: { app: "a" }, pod });
  },
  cloud({ role, makes }, fleet, cloud) {
    const stack = cloud.stack("10-queues", { account: "aws.accountId" });
    stack.add("aws_sqs_queue", "queue", { name: makes });
    const allow = [{ Action: ["sqs:SendMessage"], Resource: ["*"] }];
    f.podIdentity(stack, "pod", { name: role, fleet, serviceAccount: cloud.serviceAccount(), allow });
  },
});`;

function twoRegions(defaults, first = {}, second = {}, files = {}) {
  const aws = { accountId: "111111111111" };
  return project({
    "config/defaults.yaml": { git: { repo: "https://git.example.com/f.git" }, aws, ...defaults },
    "config/prod/eu-west-1.yaml": { clusters: { a: first } },
    "config/prod/us-east-1.yaml": { clusters: { b: second } },
    "m/a.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}",
    ...files,
  });
}

async function messages(dir, only) {
  const options = { output: join(dir, "dist"), only: only && [parseSelection(only)] };
  const problems = await compileChanged(new Project(dir), options).then(
    ({ warnings }) => warnings,
    (thrown) => (thrown instanceof InputError ? thrown.problems : Promise.reject(thrown)),
  );
  return problems.map(({ severity, message }) => `${severity}: ${message}`);
}

const web = (more) => ({ web: { chart: { manifests: "m" }, ...more } });
const queues = (values) => ({ apps: { queues: { values } } });
const CHART = { "charts/queues/chart.ts": QUEUES };

describe("--only gives the verdict of a whole run", () => {
  test.each([
    [
      "one Application name on a hub",
      () => twoRegions({ argocd: { topology: "hub" }, apps: web({ argocd: { name: "web" } }) }),
      /^error: .* are both named web$/,
    ],
    [
      "one Secret for two clusters",
      () =>
        twoRegions({
          argocd: { topology: "hub", clusterSelector: { region_deployment: null, cluster_name: null } },
        }),
      /^error: argocd.clusterSelector lets one Secret match both/,
    ],
    [
      "one IAM role",
      () => twoRegions({}, queues({ role: "pod", makes: "a" }), queues({ role: "POD", makes: "a" }), CHART),
      /^error: .* both create the IAM role POD/,
    ],
    [
      "one state",
      () => {
        const terraform = { backend: { s3: { bucket: "b", key: "${stack}" } } };
        return twoRegions(
          { terraform },
          queues({ role: "a", makes: "a" }),
          queues({ role: "b", makes: "a" }),
          CHART,
        );
      },
      /^error: terraform.backend gives several stacks one state/,
    ],
    [
      "a suppression that no region needs",
      () => twoRegions({ apps: web({ suppress: { "image-unpinned": "why" } }) }),
      /^warning: the suppression of image-unpinned hides no finding/,
    ],
  ])("for %s", async (_, make, expected) => {
    for (const only of [undefined, "prod/eu-west-1", "prod/us-east-1/b"])
      expect(await messages(make(), only), only).toEqual([expect.stringMatching(expected)]);
  });

  test("but is not stopped by another region's own error, and says what it could not check", async () => {
    const dir = twoRegions(
      { apps: web() },
      {},
      { apps: { web: { namespace: "default" } }, policy: { rules: { "namespace-default": "error" } } },
    );
    expect(await messages(dir, "prod/eu-west-1")).toEqual([]);
    writeTree(dir, { "config/prod/us-east-1.yaml": "clusters: {b: {rol: a}}" });
    expect(await messages(dir, "prod/eu-west-1")).toEqual([
      expect.stringContaining("not checked against prod/us-east-1"),
    ]);
  });
});

test("a pod may use another region's queue, for as long as that region makes it", async () => {
  const reads = "https://sqs.us-east-1.amazonaws.com/111111111111/jobs";
  const dir = twoRegions(
    {},
    queues({ role: "a", makes: "own", reads }),
    queues({ role: "b", makes: "jobs" }),
    CHART,
  );
  for (let run = 0; run < 2; run++) expect(await messages(dir, "prod/eu-west-1")).toEqual([]);
  writeTree(dir, {
    "config/prod/us-east-1.yaml": stringify({ clusters: { b: queues({ role: "b", makes: "other" }) } }),
  });
  expect(await messages(dir, "prod/eu-west-1")).toEqual([expect.stringContaining("which no stack creates")]);
});

test("a rule sees every region through fleet, and its own through region", async () => {
  const rule = `export default { description: "Counts.", severity: "warning", check({ cluster, fleet, region, report }) {
    if (cluster.name === "a") report(cluster, { message: region.apps.length + " of " + fleet.apps.length });
  } };`;
  const dir = twoRegions({ apps: web() }, {}, {}, { "rules/count.ts": rule });
  expect(await messages(dir)).toEqual(["warning: 1 of 2"]);
  writeTree(dir, { "config/prod/us-east-1.yaml": "clusters: {b: {}, c: {}}" });
  expect(await messages(dir, "prod/eu-west-1")).toEqual(["warning: 1 of 3"]);
});
