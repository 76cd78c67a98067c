import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { clusterSecret, IN_CLUSTER } from "../../support/argocd.js";
import { writeTree } from "../../support/files.js";
import { output } from "../../support/processes.js";
import { ROOT } from "../../support/programs.js";
import { echo } from "../support.js";
import { application, cluster, find, generatedBy, gone, repository, synced, uids } from "./world.js";

const FINALIZERS = ["resources-finalizer.argocd.argoproj.io"];

/** A root Application, its ApplicationSet, two plain apps, and an app that holds another Application. */
function handWritten(repoURL) {
  const argo = (kind, name, spec, metadata = {}) => ({
    apiVersion: "argoproj.io/v1alpha1",
    kind,
    metadata: { name, namespace: "argocd", ...metadata },
    spec,
  });
  const reading = (path, namespace) => ({
    project: "default",
    source: { repoURL, targetRevision: "main", path },
    destination: { server: IN_CLUSTER, namespace },
    syncPolicy: { automated: { prune: true, selfHeal: true }, syncOptions: ["CreateNamespace=true"] },
  });
  const metadata = { finalizers: FINALIZERS, labels: { scenario: "migration" } };
  const workload = (name) => ({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name },
    data: { by: "hand" },
  });
  const name = "{{ .path.basename }}";
  return {
    "old/root.yaml": argo("Application", "old-root", reading("old/set", "argocd"), metadata),
    "old/set/set.yaml": argo("ApplicationSet", "root-applicationset", {
      goTemplate: true,
      generators: [{ git: { repoURL, revision: "main", directories: [{ path: "old/apps/*" }] } }],
      template: { metadata: { name, labels: metadata.labels }, spec: reading("{{ .path.path }}", name) },
    }),
    "old/apps/moved/map.yaml": workload("moved"),
    "old/apps/unmoved/map.yaml": workload("unmoved"),
    "old/apps/hyperfleet/app.yaml": argo(
      "Application",
      "hyperfleet-operator",
      reading("old/operator", "hyperfleet"),
      metadata,
    ),
    "old/operator/map.yaml": workload("hyperfleet-operator"),
  };
}

/** The guide's commands for letting go, kept to this scenario's Applications. */
function guide() {
  const [, section] = readFileSync(join(ROOT, "docs/migrating.md"), "utf8").split(/^## [23]\./m);
  const blocks = [...section.matchAll(/^```sh\n([^`]*)/gm)].map(([, block]) => block);
  return blocks.join("").replace("get applications", "get applications -l scenario=migration");
}

export function migration() {
  test("the commands of docs/migrating.md hand workloads over, and delete none", async () => {
    const repo = await repository();
    const old = Object.entries(handWritten(repo.url));
    writeTree(repo.dir, Object.fromEntries(old.map(([path, object]) => [path, stringify(object)])));
    const apps = {
      moved: echo({ by: "fleetc" }),
      "hyperfleet-operator": echo({ by: "fleetc" }, { namespace: "hyperfleet" }),
    };
    const commit = await repo.commit({ "moving/one": { apps } });
    await cluster.apply([clusterSecret("moving/one/mc01")]);
    await cluster.kubectl(["apply", `--filename=${join(repo.dir, "old/root.yaml")}`]);
    for (const name of ["moved", "unmoved", "hyperfleet-operator"])
      await synced(name, commit, { metadata: { finalizers: FINALIZERS } });
    const workloads = () =>
      Promise.all(
        [["moved"], ["hyperfleet-operator", "hyperfleet"], ["unmoved"]].map((at) => find("configmap", ...at)),
      );
    const before = await workloads();

    const env = {
      KUBECONFIG: cluster.kubeconfig,
      KUBECACHEDIR: join(repo.dir, ".git/kube"),
      OLD_ROOT: "old-root",
    };
    await output("sh", ["-eu", "-c", guide()], { env });
    for (const name of ["moved", "unmoved", "hyperfleet-operator"])
      expect((await application(name)).metadata.finalizers).toBeUndefined();

    await repo.apply("moving/one.root.yaml");
    for (const name of Object.keys(apps)) {
      const source = { path: `dist/clusters/moving/one/mc01/${name}` };
      await synced(name, commit, { status: { sync: { comparedTo: { source } } } });
    }
    expect(await generatedBy("fleet.moving.one")).toEqual(["hyperfleet-operator", "moved"]);
    expect((await workloads()).map(({ data }) => data.by)).toEqual(["fleetc", "fleetc", "hand"]);

    // The way back starts by deleting the root and the set.
    await cluster.kubectl(["delete", "application", "fleet.moving.one", "-n", "argocd"]);
    await cluster.kubectl(["delete", "applicationset", "fleet.moving.one", "-n", "argocd"]);
    await gone("application", "moved", "argocd");
    expect(uids(await workloads())).toEqual(uids(before));
  });
}
