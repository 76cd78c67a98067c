import { expect, test } from "vitest";
import { agent, verdicts } from "../terraform/agent.js";
import { awsFleet, AZURE_FILE, azureFleet, cluster, MC1, RC } from "../terraform/stacks.js";
import { problemsOf } from "../support/project.js";

/** A second region, in the first one's accounts unless others are given. */
const twoRegions = (regional, management, [rc, mc] = [RC, MC1]) => ({
  ...awsFleet(),
  "config/test/us-west-2.yaml": {
    clusters: { [regional]: cluster("regional", rc), [management]: cluster("management", mc) },
  },
});

test("error: one cluster name in two regions of one account, once and at the second", async () => {
  expect(await problemsOf(twoRegions("west", "mc1"))).toMatchObject([
    {
      rule: "cloud-name-collision",
      at: { file: "config/test/us-west-2.yaml", line: 6, column: 3 },
      message: `test/us-east-1/mc1/20-kube-applier-role and test/us-west-2/mc1/20-kube-applier-role both create the IAM role mc1-kube-applier in account ${MC1}`,
    },
  ]);
});

test("error: two clusters with one Azure stamp", async () => {
  expect(await problemsOf(azureFleet([7, 7]))).toMatchObject([
    {
      rule: "cloud-name-collision",
      at: { file: AZURE_FILE },
      message: expect.stringContaining("both create the container Manifests-MC-7"),
      remedy: "Give each cluster its own azure.stamp.",
    },
  ]);
});

test("error: role names that differ only in case", async () => {
  expect(await verdicts(agent('role(); stack.add("aws_iam_role", "loud", { name: "AGENT" });'))).toEqual([
    expect.stringMatching(/^error cloud-name-collision: .* twice creates the IAM role AGENT/),
  ]);
});

test.each([
  ["the same names in other accounts", twoRegions("regional", "mc1", ["022200000000", "022200000001"])],
  ["other names in the same accounts", twoRegions("west", "west-1")],
  [
    "one name for resources of two types",
    agent('table(); stack.add("aws_sqs_queue", "jobs", { name: "jobs" });'),
  ],
  ["one table name in two accounts", agent("table(); table(other);")],
])("silent: %s", async (_, files) => {
  expect(await verdicts(files)).toEqual([]);
});
