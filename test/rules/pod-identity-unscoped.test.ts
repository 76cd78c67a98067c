import { expect, test } from "vitest";
import { agent, verdicts } from "../terraform/agent.js";

const CLUSTER = { "aws:RequestTag/eks-cluster-name": "one" };
const NAMESPACE = { "aws:RequestTag/kubernetes-namespace": "agent" };
const ACCOUNT = { "aws:RequestTag/kubernetes-service-account": "agent" };
const statement = (Condition, Service = "pods.eks.amazonaws.com") => ({
  Effect: "Allow",
  Principal: { Service },
  Action: "sts:AssumeRole",
  Condition,
});
const trusting = (...parameters) =>
  `f.iamRole(stack, "r", { name: "r", allow: [], trust: ${JSON.stringify(statement(...parameters))} });`;
const asText = JSON.stringify(JSON.stringify({ Statement: statement() }));

test.each([
  ["aws_iam_role.r in 10-agent trusts pods of any cluster, any namespace, any ServiceAccount", trusting()],
  [
    "any cluster, any namespace",
    `stack.add("aws_iam_role", "r", { name: "r", assume_role_policy: ${asText} });`,
  ],
  ["trusts pods of any cluster", trusting({ StringEquals: { ...NAMESPACE, ...ACCOUNT } })],
  [
    "trusts pods of any ServiceAccount",
    trusting({ StringEquals: { ...CLUSTER, ...NAMESPACE }, StringNotEquals: ACCOUNT }),
  ],
  [
    "trusts pods of any namespace",
    trusting({ StringLike: { ...CLUSTER, ...ACCOUNT, "aws:RequestTag/kubernetes-namespace": "*" } }),
  ],
])("warning: %s (%#)", async (message, cloud) => {
  const found = await verdicts(agent(cloud));
  expect(found).toEqual([expect.stringContaining("warning pod-identity-unscoped: agent: ")]);
  expect(found[0]).toContain(message);
});

test.each([
  ["podIdentity()", "role();"],
  [
    "the cluster as the source",
    trusting({
      StringEquals: { ...NAMESPACE, ...ACCOUNT },
      ArnEquals: { "aws:SourceArn": "arn:aws:eks:us-east-1:011100000001:cluster/one" },
    }),
  ],
  ["a trust of another service", trusting(undefined, "pipes.amazonaws.com")],
])("silent: %s", async (_, cloud) => {
  expect(await verdicts(agent(cloud))).toEqual([]);
});
