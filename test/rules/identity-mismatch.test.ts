import { expect, test } from "vitest";
import { agent, verdicts } from "../terraform/agent.js";
import { AZURE_FILE, azureFleet } from "../terraform/stacks.js";
import { problemsOf } from "../support/project.js";

const trusting = (Action, tag) => `
  const { arn } = f.iamRole(stack, "agent", { name: "agent", allow: [], trust: {
    Principal: { Service: "pods.eks.amazonaws.com" }, Action: ${JSON.stringify(Action)},
    Condition: { StringLike: { "aws:RequestTag/eks-cluster-name": "one", "aws:RequestTag/kubernetes-namespace": "agent",
      "aws:RequestTag/kubernetes-service-account": "${tag}" } } } });
  stack.add("aws_eks_pod_identity_association", "agent",
    { cluster_name: "one", namespace: "agent", service_account: "agent", role_arn: arn });`;

test.each([
  [
    'role([], { serviceAccount: { namespace: "agent", name: "agent-sa" } });',
    "names the ServiceAccount agent/agent-sa, but the pods run as agent/agent",
  ],
  [
    'role([], { serviceAccount: { namespace: "default", name: "agent" } });',
    "names the ServiceAccount default/agent, but the pods run as agent/agent",
  ],
  [trusting("sts:*", "other"), "does not allow sts:AssumeRole to agent/agent on one"],
  [trusting("sts:AssumeRole", "agent"), "does not allow sts:TagSession to agent/agent on one"],
])("error: %s", async (cloud, message) => {
  expect(await problemsOf(agent(cloud))).toMatchObject([
    {
      rule: "identity-mismatch",
      severity: "error",
      at: { file: "config/defaults.yaml", line: 2 },
      message: expect.stringContaining(message),
    },
  ]);
});

test.each([
  ["workloadIdentityClientId", "azure.kubeApplierIdentity.clientId"],
  ["workloadIdentityTenantId", "azure.tenantId"],
])("error: an override of %s on Azure", async (value, setting) => {
  const files = azureFleet([1], (region) => {
    region.apps["kube-applier-azure"].values.serviceAccount = {
      [value]: "99999999-9999-4999-8999-999999999999",
    };
    return region;
  });
  expect(await problemsOf(files)).toMatchObject([
    { rule: "identity-mismatch", at: { file: AZURE_FILE }, remedy: expect.stringContaining(setting) },
  ]);
});

test.each([
  ["podIdentity() with the rendered ServiceAccount", "role();"],
  ["a trust that matches by pattern", trusting("sts:*", "ag*")],
])("silent: %s", async (_, cloud) => {
  expect(await verdicts(agent(cloud))).toEqual([]);
});
