import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { BOOTSTRAP_USER, CONFIG_USER } from "../api-server/bootstrapping.js";
import { asList, CLUSTER_PROGRAMS, installCrds, schemalessCrd, startCluster } from "../support/cluster.js";
import { readTree } from "../support/files.js";
import { objectsInFiles } from "../support/helm.js";
import { renderHosted } from "../support/hosted.js";
import { fleetc } from "../support/processes.js";
import { missing, ROOT } from "../support/programs.js";

const ID = "hosted/us-east-1/mc01";
const STRICT = ["apply", "--server-side", "--validate=strict", "--filename=-"];

describe.skipIf(missing(...CLUSTER_PROGRAMS))("kas-bootstrap on a management cluster", () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startCluster();
    await installCrds(cluster, [
      schemalessCrd("cert-manager.io/v1", "Issuer", "issuers"),
      schemalessCrd("cert-manager.io/v1", "Certificate", "certificates"),
    ]);
    const labels = { "pod-security.kubernetes.io/warn": "restricted" };
    const names = ["clusters-demo", "clusters-next", "clusters-other"];
    await cluster.apply(
      names.map((name) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name, labels } })),
    );
  });
  afterAll(() => cluster?.stop());

  it("is accepted as committed with no warning, and grants the hosted cluster's users nothing", async () => {
    const rights = (user, group) =>
      cluster.kubectl([
        "auth",
        "can-i",
        "--list",
        "-n",
        "clusters-demo",
        `--as=${user}`,
        `--as-group=${group}`,
      ]);
    const objects = objectsInFiles(Object.entries(readTree(join(ROOT, "dist/clusters", ID))));
    expect(await cluster.tryKubectl(STRICT, asList(objects))).toMatchObject({ code: 0, stderr: "" });
    const sorted = (table) => table.split("\n").sort();
    for (const user of [BOOTSTRAP_USER, CONFIG_USER]) {
      expect(sorted(await rights(user, "kubernetes"))).toEqual(sorted(await rights("stranger", "strangers")));
    }

    const { code, stdout, stderr } = await fleetc(["verify", ID, "--kubeconfig", cluster.kubeconfig]);
    expect(code, stderr).toBe(0);
    expect(stderr).not.toContain("PodSecurity");
    expect(stdout).toContain(`${objects.length} accepted, 0 refused, 0 not checked.`);
  });

  it("takes a second control plane, and would have warned of a lax one", async () => {
    const values = { replicas: 3, pki: { mode: "external" }, apiServer: { port: 7443 } };
    const other = await renderHosted(values, { name: "hcp-other", namespace: "clusters-other" });
    expect(await cluster.tryKubectl(STRICT, asList(other.objects))).toMatchObject({ code: 0, stderr: "" });

    const lax = JSON.stringify(other.get("Deployment")).replace(
      '"runAsNonRoot":true',
      '"runAsNonRoot":false',
    );
    expect((await cluster.tryKubectl([...STRICT, "--dry-run=server"], lax)).stderr).toContain("PodSecurity");
  });
});
