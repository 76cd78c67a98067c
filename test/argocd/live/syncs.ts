// What a sync does with an object. Each fact here is one that a rule, a rewrite or a warning of `diff` rests on.
import { expect, test } from "vitest";
import { applyMethodOf } from "../../../src/argocd/annotations.js";
import { yamlOf } from "../../rules/support.js";
import { clusterSecret, IN_CLUSTER } from "../../support/argocd.js";
import { schemalessCrd } from "../../support/cluster.js";
import { writeTree } from "../../support/files.js";
import { claim, HOOK, job, manifest, plainApps, WAVE } from "../support.js";
import { application, cluster, find, repository, synced, until } from "./world.js";

const GENERATE_PATHS = "argocd.argoproj.io/manifest-generate-paths";
const configMap = (name, data = {}, annotations = undefined) =>
  manifest("v1", "ConfigMap", name, { data }, annotations);

/** Deploys apps of plain manifests in an environment of their own. Resolves to a function that commits them. */
async function environment(name) {
  const repo = await repository();
  await cluster.apply([clusterSecret(`${name}/one/mc01`)]);
  async function deploy(objects, settings = {}, region = {}) {
    const { apps, files } = plainApps(objects, settings);
    const commit = await repo.commit({ [`${name}/one`]: { apps, ...region } }, files);
    await repo.apply(`${name}/one`);
    return commit;
  }
  return { deploy, url: repo.url };
}

const repositorySecret = (name, url) => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name, namespace: "argocd", labels: { "argocd.argoproj.io/secret-type": "repository" } },
  stringData: { type: "git", url },
});

export function syncs() {
  test.each([
    ["unregistered", "a repository that is not registered", false],
    ["registered", "a registered repository", false],
    ["generated", "a registered repository and generatePaths", true],
  ])("%s: a hook runs at a second commit, with %s", async (name, _, generatePaths) => {
    const { deploy, url } = await environment(name);
    if (name !== "unregistered") await cluster.apply([repositorySecret(name, url)]);
    const unhealed = `${name}-unhealed`;
    for (const release of ["one", "two"]) {
      const objects = [
        configMap("shop", { release }),
        configMap("migrate", { release }, { [HOOK]: "PreSync" }),
      ];
      const commit = await deploy(
        { [name]: objects, [unhealed]: objects },
        { [unhealed]: { argocd: { syncPolicy: { automated: { selfHeal: false } } } } },
        { argocd: { generatePaths } },
      );
      for (const app of [name, unhealed]) {
        const { metadata } = await synced(app, commit);
        expect(metadata.annotations?.[GENERATE_PATHS]).toBe(generatePaths ? "." : undefined);
        for (const object of ["shop", "migrate"])
          expect((await find("configmap", object, app)).data).toEqual({ release });
      }
    }
  });

  test("a claim that was Argo CD's hook stays, a key of stringData goes, and Replace=true always wins", async () => {
    const { deploy } = await environment("staying");
    const secret = (stringData, annotations = undefined) =>
      manifest("v1", "Secret", "env", { stringData }, annotations);
    const optOut = { "argocd.argoproj.io/sync-options": "Replace=false" };
    const apps = (stringData) => ({
      staying: [claim("uploads", { [HOOK]: "PreSync", [WAVE]: "-3" }), secret(stringData)],
      replaced: [secret(stringData, optOut)],
    });
    const settings = { replaced: { argocd: { syncPolicy: { syncOptions: ["Replace=true"] } } } };
    const keysIn = async (namespace) => Object.keys((await find("secret", "env", namespace)).data);
    const claimId = async () => (await find("persistentvolumeclaim", "uploads", "staying")).metadata.uid;

    const [before, after] = [{ MODE: "a", OLD: "b" }, { MODE: "c" }];
    const first = await deploy(apps(before), settings);
    await Promise.all([synced("staying", first), synced("replaced", first)]);
    const uid = await claimId();
    const second = await deploy(apps(after), settings);
    await Promise.all([synced("staying", second), synced("replaced", second)]);
    expect(await claimId()).toBe(uid);
    expect(await keysIn("replaced")).toEqual(["MODE"]);
    expect(applyMethodOf(secret({}, optOut), ["Replace=true"])).toBe("replace");
    expect(await keysIn("staying")).toEqual(["MODE"]);
  });

  test("what the rules report goes wrong as they say, and a hook before its CRD does not", async () => {
    const cog = manifest("early.example.com/v1", "Cog", "first", {}, { [HOOK]: "PreSync" });
    const folders = {
      "null-label": [{ ...configMap("a"), metadata: { name: "a", labels: { team: null } } }],
      "null-annotation": [configMap("a", {}, { note: null })],
      twice: [configMap("a", { copy: "first" }), configMap("a", { copy: "last" })],
      "early-hook": [
        job("seed", { annotations: { [HOOK]: "PreSync" }, pod: { serviceAccountName: "seeder" } }),
        manifest("v1", "ServiceAccount", "seeder"),
      ],
      "early-resource": [cog, schemalessCrd("early.example.com/v1", "Cog", "cogs")],
      "job-ttl": [job("once", { ttlSecondsAfterFinished: 60 })],
    };
    // fleetc refuses or rewrites some of these, so they get Applications of their own.
    const repo = await repository();
    const names = Object.keys(folders);
    writeTree(repo.dir, Object.fromEntries(names.map((name) => [`${name}/all.yaml`, yamlOf(folders[name])])));
    const commit = await repo.commitAll();
    await cluster.apply(
      names.map((name) => ({
        apiVersion: "argoproj.io/v1alpha1",
        kind: "Application",
        metadata: { name, namespace: "argocd" },
        spec: {
          project: "default",
          source: { repoURL: repo.url, path: name, targetRevision: "main" },
          destination: { server: IN_CLUSTER, namespace: name },
          syncPolicy: {
            automated: { selfHeal: true },
            syncOptions: ["CreateNamespace=true", "ServerSideApply=true"],
          },
        },
      })),
    );

    await synced("twice", commit);
    expect((await find("configmap", "a", "twice")).data).toEqual({ copy: "last" });

    await synced("early-resource", commit, { status: { operationState: { phase: "Succeeded" } } });
    expect(await find("cog", "first", "early-resource")).toBeDefined();

    await synced("job-ttl", commit);
    const { uid } = (await find("job", "once", "job-ttl")).metadata;
    // This is what the TTL controller does.
    await cluster.kubectl(["delete", "job", "once", "--namespace=job-ttl", "--wait=false"]);
    await until(async () => expect((await find("job", "once", "job-ttl")).metadata.uid).not.toBe(uid));

    await until(async () =>
      expect((await application("early-hook")).status.operationState.message).toContain(
        "waiting for completion of hook",
      ),
    );
    expect(await find("serviceaccount", "seeder", "early-hook")).toBeUndefined();

    await until(async () =>
      expect((await application("null-annotation")).status.conditions).toMatchObject([
        { type: "ComparisonError" },
      ]),
    );
    // A label fails only where Argo CD tracks by label, which is not its default.
    await synced("null-label", commit);
  });
}
