import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { configMap, demoChart, under } from "../../sources/fleet.js";
import { clusterSecret, IN_CLUSTER } from "../../support/argocd.js";
import { writeTree } from "../../support/files.js";
import { git } from "../../support/git.js";
import { argoObject, commandsOf, exportScenario, inProject, shell } from "./manual.js";
import {
  announcePush,
  application,
  cluster,
  find,
  generatedBy,
  gone,
  repository,
  restartSets,
  spoke,
  synced,
  uids,
  until,
} from "./world.js";

const FINALIZERS = ["resources-finalizer.argocd.argoproj.io"];
const NAMESPACE = { apiVersion: "v1", kind: "Namespace", metadata: { name: "held-by-root" } };

/** What a root Application holds, for each kind of owner: the apps themselves, or a set that makes them. */
function handWritten(owner, repoURL, { apps, finalizers }) {
  const labels = { scenario: `moving-${owner}` };
  const reading = (path, destination, more = {}) => ({
    project: "default",
    source: { repoURL, targetRevision: "main", path, ...more },
    destination,
    syncPolicy: { automated: { prune: true, selfHeal: true }, syncOptions: ["CreateNamespace=true"] },
  });
  const server = owner === "hub" ? "{{ .server }}" : IN_CLUSTER;
  const list = { list: { elements: apps.map((app) => ({ app })) } };
  const clusters = {
    clusters: { selector: { matchLabels: { environment: "moving", region_deployment: owner } } },
  };
  const child = (name) =>
    reading("chart", { server, namespace: name }, { helm: { valueFiles: ["values-mc01.yaml"] } });
  const held =
    owner === "root"
      ? apps
          .map((name) => argoObject("Application", name, child(name), { labels, finalizers }))
          .concat(NAMESPACE)
      : [
          argoObject("ApplicationSet", `old-${owner}`, {
            goTemplate: true,
            generators: [owner === "hub" ? { matrix: { generators: [clusters, list] } } : list],
            syncPolicy: { preserveResourcesOnDeletion: finalizers === undefined },
            template: { metadata: { name: "{{ .app }}", labels }, spec: child("{{ .app }}") },
          }),
        ];
  const root = reading("old/held", { server: IN_CLUSTER, namespace: "argocd" });
  return {
    "old/root.yaml": stringify(
      argoObject("Application", `old-${owner}`, root, { labels, finalizers: FINALIZERS }),
    ),
    "old/held/all.yaml": held.map((object) => stringify(object)).join("---\n"),
  };
}

export function migration() {
  test.for(["root", "set", "hub"])(
    "docs/migrating.md moves an app from a %s and back, then all, and makes no object again",
    async (owner) => {
      const [first, second] = ["first", "second"].map((name) => `${name}-of${owner}`);
      const [REGION, on] = [`moving/${owner}`, owner === "hub" ? spoke : cluster];
      const [id, set, old] = [`${REGION}/mc01`, `fleet.moving.${owner}`, `old-${owner}`];
      const repo = await repository();
      const writeOld = (apps, finalizers = undefined) =>
        writeTree(repo.dir, handWritten(owner, repo.url, { apps, finalizers }));
      const succeeds = async (...args) => {
        const { code, stdout, stderr } = await inProject(repo.dir, ...args);
        expect(code, stdout + stderr).toBe(0);
        return stdout;
      };
      /** Stands in for Argo CD's polling, which takes minutes. */
      async function reads(name, path, commit) {
        let [polled, seen] = [Date.now(), Date.now()];
        await until(async () => {
          if (Date.now() - polled > 4000) {
            polled = Date.now();
            await announcePush(repo.url);
          }
          const found = await application(name);
          // The manual's remedy for an Application that stays away.
          const staysAway = !found && Date.now() - seen > 30_000;
          if (staysAway) await restartSets();
          if (found || staysAway) seen = Date.now();
          const { metadata, spec } = found;
          const owners = metadata.ownerReferences?.map((one) => one.name) ?? [];
          expect([spec.source.path, owners.includes(set)]).toEqual([path, path !== "chart"]);
          const { status, revision, comparedTo } = (await application(name)).status.sync;
          expect([status, revision, comparedTo.source.path]).toEqual(["Synced", commit, path]);
        });
      }
      const dist = (name) => `fleet/dist/clusters/${id}/${name}`;

      const secretFile = "apiVersion: v1\nkind: Secret\nmetadata: {name: key}\nstringData: {a: b}\n";
      const files = {
        "values-mc01.yaml": "# Ours\ngreeting: hi\n",
        "templates/s.yaml": secretFile,
        "templates/m.yaml": configMap("map", "{a: b}"),
      };
      writeTree(repo.dir, under("chart", demoChart(files)));
      writeOld([first, second], FINALIZERS);
      let commit = await repo.commitAll();
      const secret = clusterSecret(id, { spoke: owner === "hub" ? spoke : undefined });
      await cluster.apply([secret]);
      await cluster.kubectl(["apply", `--filename=${join(repo.dir, "old/root.yaml")}`]);
      for (const name of [first, second])
        await synced(name, commit, { metadata: { finalizers: FINALIZERS } });
      const objects = () =>
        Promise.all(
          [first, second].flatMap((name) => [
            find("configmap", "map", name, on),
            find("secret", "key", name, on),
          ]),
        );
      const before = uids(await objects());

      writeOld([first, second]);
      commit = await repo.commitAll();
      await synced(old, commit);
      await shell(commandsOf("3."), { APPS: `${first} ${second}` });
      for (const name of [first, second]) {
        await reads(name, "chart", commit);
        await until(async () => expect((await application(name)).metadata.finalizers).toBeUndefined());
      }

      const server = owner === "hub" ? spoke.server : IN_CLUSTER;
      const exported = await exportScenario(`moving-${owner}`, id, { server, secret: secret.metadata.name });
      const summary = await succeeds("import", exported, `--repo=${repo.url}`, `--app=${first}`);
      expect(summary).toMatch(/3 objects of 1 Application:\n +2 equal Argo CD's manifests.*\n +1 match/);
      await succeeds("synth");
      writeOld([second]);
      commit = await repo.commitAll();
      await shell(commandsOf("4."), { REGION }, repo.dir);
      await reads(first, dist(first), commit);
      expect(await generatedBy(set)).toEqual([first]);

      // The revert keeps the region's set, as it does once another app has moved.
      git(repo.dir, "revert", "--no-commit", "HEAD");
      git(repo.dir, "checkout", "HEAD", "--", "fleet/config", "fleet/dist/argocd", "fleet/dist/.fleetc");
      commit = await repo.commitAll();
      await reads(first, "chart", commit);
      expect(uids(await objects())).toEqual(before);

      const namespace = () => find("namespace", NAMESPACE.metadata.name);
      const held = owner === "root" ? await namespace() : undefined;
      await succeeds("import", exported, `--app=${second}`, ...(held ? [`--app=${old}`] : []));
      await succeeds("synth");
      const release = /^release\(\)[^]*?^}\n/m.exec(commandsOf("3."))[0];
      await shell(release + commandsOf("5."), { OLD_ROOTS: old, OLD_SETS: owner === "root" ? "" : old });
      commit = await repo.commitAll();
      for (const name of [first, second]) await reads(name, dist(name), commit);
      if (held) {
        await reads(`${old}-resources`, dist(`${old}-resources`), commit);
        expect(uids([await namespace()])).toEqual(uids([held]));
      }

      await shell(commandsOf("Going back"), { REGION });
      await gone("application", first, "argocd");
      expect(uids(await objects())).toEqual(before);
    },
  );
}
