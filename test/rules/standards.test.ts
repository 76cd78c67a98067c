// Standards say nothing of other people's charts until the policy names them.
import { expect, test } from "vitest";
import { fleet } from "../sources/fleet.js";
import { problemsOf } from "../support/project.js";

const pod = {
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "agent" },
  spec: { hostNetwork: true, containers: [{ name: "agent", image: "example.com/agent:1.0.0" }] },
};

test.each([
  [{}, []],
  [{ images: { requireDigest: true } }, ["image-unpinned warning"]],
  [{ images: { allow: ["registry.example.com/"] } }, ["image-not-allowed warning"]],
  [{ rules: { "host-access": "error" } }, ["host-access error"]],
  [{ rules: { "container-not-hardened": "warning" } }, ["container-not-hardened warning"]],
])("the policy %j gives %j", async (policy, expected) => {
  const problems = await problemsOf({
    ...fleet({ agent: { chart: { manifests: "m" } } }, { policy }),
    "m/pod.yaml": pod,
  });
  expect(problems.map(({ rule, severity }) => `${rule} ${severity}`)).toEqual(expected);
});
