import { expect, it } from "vitest";
import { compiled, refused } from "../support/project.js";
import {
  awsFleet,
  CLUSTERS,
  cluster,
  MC1,
  modulesIn,
  ofType,
  RC,
  REGION_FILE,
  resourcesIn,
} from "./stacks.js";

const [ROLE, TABLES] = ["20-kube-applier-role", "30-kube-applier-tables"].map(
  (name) => `test/us-east-1/mc1/${name}`,
);
const modulesWith = async (terraform) => modulesIn(await compiled(awsFleet({ terraform })));

it("terraform.enabled: false drops dist/cloud and nothing else", async () => {
  const others = Object.entries(await compiled(awsFleet())).filter(([path]) => !path.startsWith("cloud/"));
  expect(await compiled(awsFleet({ terraform: { enabled: false } }))).toEqual(Object.fromEntries(others));
});

it("each provider is pinned to its stack's account, which is what ${fleet.aws.accountId} means there", async () => {
  const modules = await modulesWith({
    providers: { aws: { assume_role: { role_arn: "arn:aws:iam::${fleet.aws.accountId}:role/deploy" } } },
    tags: { cluster: "${fleet.cluster}" },
  });
  for (const [stack, account] of [
    [ROLE, MC1],
    [TABLES, RC],
  ]) {
    expect(modules[stack].provider.aws).toEqual({
      region: "us-east-1",
      allowed_account_ids: [account],
      assume_role: { role_arn: `arn:aws:iam::${account}:role/deploy` },
      default_tags: { tags: { cluster: "mc1" } },
    });
  }
});

it.each([
  [{ s3: { bucket: "state" } }, { s3: { bucket: "state", key: `${ROLE}.tfstate` } }],
  [{ s3: { bucket: "state", key: "fleet/" } }, { s3: { bucket: "state", key: `fleet/${ROLE}.tfstate` } }],
  [{ pg: { schema_name: "${fleet.cluster}-${stack}" } }, { pg: { schema_name: "mc1-20-kube-applier-role" } }],
])("the backend %j gives each stack its own state", async (backend, expected) => {
  expect((await modulesWith({ backend }))[ROLE].terraform.backend).toEqual(expected);
});

it.each([
  [{ backend: { pg: { schema_name: "fleet" } } }, /gives several stacks one state/],
  [{ backend: { s3: { bucket: "${var.bucket}" } } }, /holds \$\{ or %\{/],
  [{ providers: { aws: { region: "eu-west-1" } } }, /a setting other than alias, the region/],
])("terraform: %j is refused", async (terraform, message) => {
  expect(await refused(awsFleet({ terraform }))).toMatchObject([
    { at: { file: REGION_FILE }, message: expect.stringMatching(message) },
  ]);
});

it("tables are protected from deletion unless the config says otherwise", async () => {
  const flags = async (dynamodb) => {
    const [table] = ofType(
      resourcesIn(await compiled(awsFleet({ aws: { dynamodb } }))),
      "aws_dynamodb_table",
    );
    return [table.deletion_protection_enabled, table.point_in_time_recovery.enabled];
  };
  expect(await flags({})).toEqual([true, false]);
  expect(await flags({ deletionProtection: false, pointInTimeRecovery: true })).toEqual([false, true]);
});

it("a region with management clusters and no regional account is refused at the cluster", async () => {
  const config = `clusters:\n  mc1:\n    role: management\n    aws: {accountId: "${MC1}"}\n`;
  const [problem, ...others] = await refused({ ...awsFleet(), [REGION_FILE]: config });
  expect(others).toEqual([]);
  expect(problem.at).toEqual({ file: REGION_FILE, line: 2, column: 3 });
  expect(`${problem.message} ${problem.remedy}`).toMatch(
    /rc_aws_account_id is required.*aws\.regionalAccountId/,
  );
});

it("a regional account that is not the operator's is refused", async () => {
  const mc1 = cluster("management", MC1, { aws: { regionalAccountId: "999999999999" } });
  expect(await refused(awsFleet({ clusters: { ...CLUSTERS, mc1 } }))).toMatchObject([
    { message: expect.stringContaining("the operator on regional looks for tables in its own account") },
  ]);
});
