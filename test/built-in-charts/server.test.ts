import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { groupBy } from "../../src/base/memo.js";
import { asList, CLUSTER_PROGRAMS, installCrds, schemalessCrd, startCluster } from "../support/cluster.js";
import { noReference, readTree, REFERENCE } from "../support/files.js";
import { helmTemplate, objectsInFiles, parseObjects } from "../support/helm.js";
import { missing, ROOT } from "../support/programs.js";

const committed = Object.entries(readTree(join(ROOT, "dist/clusters")));
const byCluster = [...groupBy(committed, ([path]) => path.split("/").slice(0, 3).join("/"))].map(
  ([id, files]) => ({
    id,
    objects: objectsInFiles(files),
  }),
);

describe.skipIf(missing(...CLUSTER_PROGRAMS, "helm"))("a real kube-apiserver", () => {
  let cluster;
  const strictly = (objects, ...flags) =>
    cluster.tryKubectl(
      ["apply", "--server-side", "--force-conflicts", "--validate=strict", "--filename=-", ...flags],
      asList(objects),
    );

  beforeAll(async () => {
    cluster = await startCluster();
    await installCrds(cluster, [
      schemalessCrd("monitoring.coreos.com/v1", "ServiceMonitor", "servicemonitors"),
      schemalessCrd("cert-manager.io/v1", "Certificate", "certificates"),
      schemalessCrd("cert-manager.io/v1", "Issuer", "issuers"),
      schemalessCrd("acrpull.microsoft.com/v1beta2", "AcrPullBinding", "acrpullbindings"),
    ]);
    const names = new Set(
      byCluster.flatMap(({ objects }) => objects.flatMap(({ metadata }) => metadata.namespace ?? [])),
    );
    const labels = { "pod-security.kubernetes.io/warn": "restricted" };
    const namespaces = [...names].map((name) => ({
      apiVersion: "v1",
      kind: "Namespace",
      metadata: { name, labels },
    }));
    await cluster.apply(namespaces, "--field-manager=platform");
  });
  afterAll(() => cluster?.stop());

  it("warns of a pod below the restricted level, so silence below means something", async () => {
    const lax = structuredClone(
      byCluster.flatMap(({ objects }) => objects).find(({ kind }) => kind === "StatefulSet"),
    );
    delete lax.spec.template.spec.securityContext;
    expect((await strictly([lax], "--dry-run=server")).stderr).toMatch(
      /would violate PodSecurity "restricted/,
    );
  });

  it.each(byCluster)("accepts every object of $id strictly, with no warning", async ({ objects }) => {
    const { code, stdout, stderr } = await strictly(objects, "--dry-run=server");
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(stdout.trim().split("\n")).toHaveLength(objects.length);
  });

  it("keeps a hand-written operator's pods in the Service, with the step in docs/migrating.md", async () => {
    const page = readFileSync(join(ROOT, "docs/migrating.md"), "utf8");
    const step = /^kubectl (-n hyperfleet label pods [^`]*)/m.exec(page)[1].match(/[^\s'\\]+/g);
    const { objects } = byCluster.find(({ id }) => id === "integration/us-east-1/regional");
    const specOf = (kind) => objects.find((object) => object.kind === kind).spec;
    // The hand-written chart's pods have only the labels that their workload selects.
    const pod = (name, kind) => ({
      apiVersion: "v1",
      kind: "Pod",
      metadata: { name, namespace: "hyperfleet", labels: specOf(kind).selector.matchLabels },
      spec: { containers: [{ name: "main", image: "pause" }] },
    });
    const account = {
      apiVersion: "v1",
      kind: "ServiceAccount",
      metadata: { name: "default", namespace: "hyperfleet" },
    };
    await cluster.apply([account, pod("operator-0", "StatefulSet"), pod("compactor", "Deployment")]);

    const selector = Object.entries(specOf("Service").selector).map((label) => label.join("="));
    const served = () =>
      cluster.kubectl(["get", "pods", "-n", "hyperfleet", "-o", "name", "-l", selector.join()]);
    expect(await served()).toBe("");
    await cluster.kubectl(step);
    expect(await served()).toBe("pod/operator-0\n");
  });

  describe.skipIf(noReference()).each([
    ["kube-applier", "kube-applier"],
    ["hyperfleet-operator", "hyperfleet"],
  ])("with the hand-written %s installed", (name, namespace) => {
    const reference = (file) => readFileSync(join(REFERENCE, file), "utf8");
    let ours;
    beforeAll(async () => {
      ours = await helmTemplate(join(ROOT, "dist/helm", name), reference(`${name}.values.yaml`), {
        name,
        namespace,
      });
    });

    it("takes our objects over it in place", async () => {
      const uids = async (objects) =>
        JSON.parse(await cluster.apply(objects, "--output=json")).items.map(({ metadata }) => metadata.uid);
      const before = await uids(parseObjects(reference(`${name}.yaml`)));
      expect(await uids(ours)).toEqual(expect.arrayContaining(before));
    });

    it("mounts the ServiceAccount token in a pod from each template", async () => {
      await cluster.apply(ours);
      const templates = ours.flatMap(({ spec }) => spec?.template ?? []);
      expect(templates).not.toHaveLength(0);
      for (const { spec } of templates) {
        const pod = { apiVersion: "v1", kind: "Pod", metadata: { name: "probe", namespace }, spec };
        const admitted = JSON.parse(await cluster.apply([pod], "--dry-run=server", "--output=json"));
        const paths = admitted.spec.containers[0].volumeMounts.map(({ mountPath }) => mountPath);
        expect(paths).toContain("/var/run/secrets/kubernetes.io/serviceaccount");
      }
    });
  });
});
