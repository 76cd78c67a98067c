import { expect, test, vi } from "vitest";
import { clusterSecret } from "../../support/argocd.js";
import { issue } from "../../support/certificates.js";
import { pathWith } from "../../support/chart-repository.js";
import { installCrds, schemalessCrd } from "../../support/cluster.js";
import { configMap, under } from "../../sources/fleet.js";
import { caseApp, CASES } from "../cases.js";
import { application, cluster, find, gone, patch, repository, synced, until } from "./world.js";

/** Deploys apps in an environment of their own. `change` commits them again with other settings. */
async function deploy(environment, apps, { files = {}, ...settings } = {}) {
  vi.stubEnv("PATH", pathWith("helm"));
  const repo = await repository();
  const change = (changed = {}, more = {}) =>
    repo.commit(
      { [`${environment}/one`]: { ...settings, apps: { ...apps, ...changed } } },
      { ...CASES, ...files, ...more },
    );
  const commit = await change();
  await cluster.apply([clusterSecret(`${environment}/one/mc01`)]);
  await repo.apply(`${environment}/one`);
  return { commit, change };
}

/** A case under other names, so that its cluster-scoped objects can stand beside the original's. */
const renamed = (name, suffix) =>
  Object.fromEntries(
    Object.entries(CASES)
      .filter(([path]) => path.startsWith(`cases/${name}/`))
      .map(([path, text]) => [
        path.replace(name, name + suffix),
        text.replace(/name: (gizmo-\w+)/g, `name: $1${suffix}`),
      ]),
  );

/** Starts a sync with nothing changed, as a person or a later commit would, and waits for its end. */
async function syncAgain(name) {
  const { syncOptions } = (await application(name)).spec.syncPolicy;
  const operation = { initiatedBy: { username: "test" }, sync: { prune: true, syncOptions } };
  await until(async () => expect((await application(name)).operation).toBeUndefined());
  await patch("application", name, "argocd", { operation });
  await until(async () => {
    const found = await application(name);
    expect(found.operation).toBeUndefined();
    expect(found.status.operationState).toMatchObject({
      phase: "Succeeded",
      operation: { initiatedBy: { username: "test" } },
    });
  });
}

export function helmDifferences() {
  test("what Helm would keep is kept, and no delete hook runs", async () => {
    const names = ["delete-hook", "resource-policy-keep", "hook-claim", "hook-twin", "skip-marker"];
    const { commit, change } = await deploy(
      "kept",
      Object.fromEntries(names.map((name) => [name, caseApp(name)])),
    );
    for (const name of names) await synced(name, commit);
    expect((await find("configmap", "note", "skip-marker")).data).toEqual({
      note: "# +argocd:skip-file-rendering\nx\n",
    });
    const lasting = () =>
      Promise.all(
        [
          ["persistentvolumeclaim", "data", "resource-policy-keep"],
          ["secret", "master-key", "resource-policy-keep"],
          ["persistentvolumeclaim", "data", "hook-claim"],
          ["serviceaccount", "web", "hook-twin"],
        ].map(async (address) => {
          const { uid, deletionTimestamp } = (await find(...address)).metadata;
          return [uid, deletionTimestamp];
        }),
      );
    const before = await lasting();

    const next = await change({
      "resource-policy-keep": caseApp("resource-policy-keep", { values: { persist: false } }),
      "hook-claim": caseApp("hook-claim", { values: { v: "two" } }),
    });
    for (const name of names) await synced(name, next);
    await Promise.all(["resource-policy-keep", "hook-twin"].map(syncAgain));
    expect((await find("configmap", "conf", "hook-claim")).data).toEqual({ v: "two" });
    expect(await lasting()).toEqual(before);

    await cluster.kubectl(["delete", "secret", "kept.one.mc01", "--namespace=argocd"]);
    await patch("applicationset", "fleet.kept.one", "argocd", {
      metadata: { annotations: { "argocd.argoproj.io/application-set-refresh": "true" } },
    });
    await gone("application", "delete-hook", "argocd");
    expect(await cluster.kubectl(["get", "jobs", "--namespace=delete-hook", "--output=name"])).toBe("");
    expect(await find("configmap", "one", "delete-hook")).toBeDefined();
  });

  test("a hook that runs first finds the objects that were hooks before it", async () => {
    const hook = (weight, events) =>
      `annotations: {helm.sh/hook: "${events}", helm.sh/hook-weight: "${weight}"}`;
    const files = under("ordered", {
      "a.yaml": `{apiVersion: v1, kind: ServiceAccount, metadata: {name: setup, ${hook(1, "pre-install")}}}`,
      "b.yaml": configMap(`first, ${hook(5, "pre-install,pre-upgrade")}`, "{a: b}"),
      "c.yaml": configMap("ordinary", "{a: b}"),
    });
    const { commit } = await deploy("ordered", { ordered: { chart: { manifests: "./ordered" } } }, { files });
    await synced("ordered", commit);
    const made = [
      ["serviceaccount", "setup"],
      ["configmap", "first"],
      ["configmap", "ordinary"],
    ];
    const versions = await Promise.all(
      made.map(async (address) => Number((await find(...address, "ordered")).metadata.resourceVersion)),
    );
    const { resources } = (await application("ordered")).status.operationState.syncResult;
    expect(resources.map(({ name }) => name).filter((name) => !name.endsWith("ordered"))).toEqual([
      "setup",
      "first",
      "ordinary",
    ]);
    expect(versions[0]).toBeLessThan(versions[2]);
  });

  test.each([
    ["rendered", ""],
    ["helm", "-helm"],
  ])(
    "what the cluster fills in stays, and the app is Synced, under %s delivery",
    async (delivery, suffix) => {
      const cases = [
        "statefulset-claims",
        "aggregated-role",
        "ca-bundle",
        "crd-from-operator",
        "capabilities",
      ];
      const files = Object.assign({}, ...cases.map((name) => renamed(name, suffix)));
      const group = `late${suffix}.example.com`;
      files[`cases/crd-from-operator${suffix}/templates/g.yaml`] = CASES[
        "cases/crd-from-operator/templates/g.yaml"
      ].replace("late.example.com", group);
      const apps = Object.fromEntries(cases.map((name) => [name + suffix, caseApp(name + suffix)]));
      const kubernetes = { version: "1.34", apiVersions: ["example.com/v1"] };
      const { commit } = await deploy(`filled${suffix}`, apps, { files, kubernetes, argocd: { delivery } });

      await until(async () =>
        expect(await find("configmap", "operator", `crd-from-operator${suffix}`)).toBeDefined(),
      );
      await installCrds(cluster, [schemalessCrd(`${group}/v1`, "Gizmo", "gizmos")]);
      for (const name of Object.keys(apps)) await synced(name, commit);
      expect((await find("configmap", "seen", `capabilities${suffix}`)).data).toEqual({
        budget: "true",
        ingress: "true",
      });

      const rules = [{ apiGroups: [""], resources: ["configmaps"], verbs: ["get"] }];
      const caBundle = Buffer.from((await issue({ commonName: "check", isCA: true }))["ca.crt"]).toString(
        "base64",
      );
      const webhook = () => find("validatingwebhookconfiguration", `gizmo-check${suffix}`);
      const { webhooks } = await webhook();
      webhooks[0].clientConfig.caBundle = caBundle;
      await patch("clusterrole", `gizmo-all${suffix}`, "", { rules });
      await patch("validatingwebhookconfiguration", `gizmo-check${suffix}`, "", { webhooks });
      for (const name of [`aggregated-role${suffix}`, `ca-bundle${suffix}`]) {
        await syncAgain(name);
        await synced(name, commit);
      }
      expect((await find("clusterrole", `gizmo-all${suffix}`)).rules).toEqual(rules);
      expect((await webhook()).webhooks[0].clientConfig.caBundle).toBe(caBundle);
    },
  );
}
