import { expect, test } from "vitest";
import { agent, verdicts } from "../terraform/agent.js";

const KEY = 'stack.add("aws_kms_key", "k", {})';
const alias = (attribute) =>
  `stack.add("aws_kms_alias", "k", { name: "alias/jobs", target_key_id: ${KEY}.ref("key_id") }).ref("${attribute}")`;
const EVERY = 'stack.arn("kms", "key/*")';
const granting = (resource, more = "", action = "kms:Decrypt") =>
  `role([{ Action: "${action}", Resource: ${resource}, ${more} }]);`;

test.each([
  ["allows kms:Decrypt on every key", granting(EVERY)],
  ["allows kms:* on every key", granting('"*"', "", "kms:*")],
  [
    "on every key",
    granting('"arn:aws:kms:*:*:key/*"', 'Condition: { StringEquals: { "aws:SourceAccount": "1" } }'),
  ],
  ["on an alias's ARN, which matches no key", granting('stack.arn("kms", "alias/jobs")')],
  ["on an alias's ARN", granting(alias("arn"))],
  [
    "aws_iam_role.r",
    `stack.add("aws_iam_role", "r", { name: "r", inline_policy: [{ policy: JSON.stringify(f.iamPolicy({ Action: "kms:Sign", Resource: ${EVERY} })) }] });`,
  ],
])("warning: %s (%#)", async (message, cloud) => {
  const found = await verdicts(agent(cloud));
  expect(found).toEqual([expect.stringContaining("warning kms-grant-imprecise: agent: ")]);
  expect(found[0]).toContain(message);
});

test.each([
  ["the key itself", granting(`${KEY}.ref("arn")`)],
  ["the key behind an alias", granting(alias("target_key_arn"))],
  [
    "a key beside its alias",
    granting('[stack.arn("kms", "key/1234"), stack.arn("kms", "alias/jobs")]', "", "kms:*"),
  ],
  [
    "keys picked by their alias",
    granting(EVERY, 'Condition: { "ForAnyValue:StringEquals": { "kms:ResourceAliases": "alias/jobs" } }'),
  ],
  ["an action on the alias itself", granting(alias("arn"), "", "kms:DeleteAlias")],
  ["listing", granting('"*"', "", "kms:ListAliases")],
  ["a denial", granting(EVERY, 'Effect: "Deny"')],
  [
    "a key's own policy",
    'stack.add("aws_kms_key", "k", { policy: f.iamPolicy({ Principal: { AWS: stack.arn("iam", "root") }, Action: "kms:*", Resource: "*" }) });',
  ],
])("silent: %s", async (_, cloud) => {
  expect(await verdicts(agent(cloud))).toEqual([]);
});
