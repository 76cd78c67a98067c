import { expect, test } from "vitest";
import { agent, verdicts } from "../terraform/agent.js";

const named = (where) => `${where}.arn("iam", "role/r")`;
const roleIn = (where, Principal = '{ Service: "pipes.amazonaws.com" }') =>
  `const r = f.iamRole(${where}, "r", { name: "r", allow: [{ Action: "s3:GetObject", Resource: "*" }], trust: { Principal: ${Principal}, Action: "sts:AssumeRole" } });`;
const policyIn = (where, principal, more = "") =>
  `${where}.add("aws_sqs_queue_policy", "q", { policy: f.iamPolicy({ Principal: { AWS: ${principal} }, Action: "sqs:SendMessage" }), ${more} });`;

test.each([
  [
    "names the role aws_iam_role.r by text, and does not depend on it",
    roleIn("stack") + policyIn("stack", named("stack")),
  ],
  ["which the later stack 20-agent creates", roleIn("other") + policyIn("stack", named("other"))],
  ["trusts itself", roleIn("stack", `{ AWS: ${named("stack")} }`)],
])("warning: %s (%#)", async (message, cloud) => {
  const found = await verdicts(agent(cloud));
  expect(found).toEqual([expect.stringContaining("warning role-not-ready: agent: ")]);
  expect(found[0]).toContain(message);
});

test.each([
  ["a reference", roleIn("stack") + policyIn("stack", "r.arn")],
  [
    "a dependency through the role's policy",
    roleIn("stack") + policyIn("stack", named("stack"), "depends_on: [r.ready]"),
  ],
  ["a role of an earlier stack", roleIn("stack") + policyIn("other", named("stack"))],
  ["a role that is made elsewhere", policyIn("stack", named("other"))],
  [
    "a role as a resource, which need not exist",
    `${roleIn("other")} role([{ Action: "sts:AssumeRole", Resource: ${named("other")} }]);`,
  ],
])("silent: %s", async (_, cloud) => {
  expect(await verdicts(agent(cloud))).toEqual([]);
});
