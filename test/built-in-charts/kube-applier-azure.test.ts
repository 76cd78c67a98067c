import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { renderChart } from "../../src/testing.js";
import { noReference, readTree, REFERENCE } from "../support/files.js";
import { objectsInFiles, parseObjects } from "../support/helm.js";
import { parityGaps } from "../support/parity.js";
import { ROOT } from "../support/programs.js";

const guid = (digit) => "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replaceAll("x", digit);

async function render({ deployment, pullBinding } = {}) {
  const azure = {
    tenantId: guid("2"),
    stamp: "7",
    cosmos: { account: "fleet-usw3" },
    kubeApplierIdentity: { clientId: guid("1") },
  };
  const rendered = await renderChart("kube-applier-azure", {
    namespace: "kube-applier",
    settings: { cloud: "azure", azure },
    values: {
      deployment: { imageName: "examplefleet.azurecr.io/team/kube-applier:v1", ...deployment },
      pullBinding: { workloadIdentityClientId: guid("3"), ...pullBinding },
    },
  });
  const matchesSnapshot = (name) =>
    expect(rendered.yaml).toMatchFileSnapshot(`snapshots/kube-applier-azure/${name}.yaml`);
  return { ...rendered, pod: rendered.get("Deployment").spec.template.spec, matchesSnapshot };
}

it("derives its container from the stamp, and its pull binding from the image", async () => {
  const { get, pod, matchesSnapshot } = await render();
  expect(pod.containers[0].args).toEqual(
    expect.arrayContaining([
      "--management-cluster=/providers/microsoft.redhatopenshift/stamps/7/managementclusters/default",
      "--cosmos-url=https://fleet-usw3.documents.azure.com:443/",
      "--cosmos-container=Manifests-MC-7",
    ]),
  );
  expect(get("AcrPullBinding").spec.acr).toMatchObject({
    server: "examplefleet.azurecr.io",
    scope: "repository:team/kube-applier:pull",
  });
  expect(pod.containers[0].securityContext.readOnlyRootFilesystem).toBe(true);
  await matchesSnapshot("default");
});

it("with one replica and no zones blocks no drain, and spreads over nodes alone", async () => {
  const { get, pod, matchesSnapshot } = await render({ deployment: { replicas: 1, zoneCount: 0 } });
  expect(get("PodDisruptionBudget").spec.minAvailable).toBe(0);
  expect(pod.topologySpreadConstraints).toMatchObject([{ topologyKey: "kubernetes.io/hostname" }]);
  await matchesSnapshot("single");
});

it.each([
  [undefined, "service-lifecycle-critical"],
  ["system-cluster-critical", "system-cluster-critical"],
  ["", undefined],
  [null, undefined],
])("given the PriorityClass %j, runs with %j", async (priorityClassName, expected) => {
  expect((await render({ deployment: { priorityClassName } })).pod.priorityClassName).toBe(expected);
});

it.each([{ registry: "other.azurecr.io" }, { scope: "repository:other:pull" }])(
  "refuses a pull binding with %j",
  async (pullBinding) => {
    await expect(render({ pullBinding })).rejects.toThrow(/but the image needs/);
  },
);

describe.skipIf(noReference())("the example's Azure cluster", () => {
  it("has everything that the hand-written chart renders", () => {
    const committed = readTree(join(ROOT, "dist/clusters/azure/westus3/mgmt-1/kube-applier-azure"));
    const ours = objectsInFiles(Object.entries(committed));
    const theirs = parseObjects(readFileSync(join(REFERENCE, "kube-applier-azure.yaml"), "utf8"));
    expect(parityGaps(ours, theirs)).toEqual([]);
    expect(parityGaps(ours.slice(1), theirs)).toHaveLength(1);
  });
});
