// Single steps whose outcome the law does not cover: what runs, in which order, and what happens on the way.
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { judgeApplication } from "../../../src/api-server/status/judge.js";
import { yamlOf } from "../../rules/support.js";
import { under } from "../../sources/fleet.js";
import { installCrds, schemalessCrd } from "../../support/cluster.js";
import { readTree, writeTree } from "../../support/files.js";
import { commit } from "../../support/git.js";
import { output } from "../../support/processes.js";
import { program } from "../../support/programs.js";
import { application, cluster, find, gone, patch, shellEnvironment, synced, until } from "../live/world.js";
import { job, manifest } from "../support.js";
import { claimsIn, fleetIn, liveForm, shop } from "./fleet.js";
import { runs, unready } from "./nodes.js";

const runsIn = (namespace) =>
  runs.filter((run) => run.startsWith(`${namespace}/`)).map((run) => run.split("/")[1]);
const byHelm = { argocd: { delivery: "helm" } };
const plain = (settings = {}) => ({ chart: { manifests: "./plain" }, ...settings });
const plainFiles = (...objects) => ({ "plain/all.yaml": yamlOf(objects) });
const note = (text, more = {}) => ({ ...manifest("v1", "ConfigMap", "note", { data: { text } }), ...more });
const verdictOf = async (name) =>
  judgeApplication(await application(name), {
    clusterId: `${name}/one/mc01`,
    judgeRevision: () => undefined,
  });

export function hooks() {
  test("an install Job runs once, a change in a hook alone runs it, and decommission takes the hook's access", async () => {
    const fleet = await fleetIn("jobs");
    const deploy = (values, settings) =>
      fleet.deploy({ apps: { jobs: shop({ migrate: "1", seed: "1", report: "1", ...values }, settings) } });
    await deploy();
    expect(runsIn("jobs").sort()).toEqual(["migrate:1", "report:1", "seed:1"]);

    // This is what the TTL controller does.
    await cluster.kubectl(["delete", "job", "report", "--namespace=jobs"]);
    await fleet.refreshApplications();
    expect(await application("jobs")).toMatchObject({ status: { sync: { status: "Synced" } } });

    await deploy({ migrate: "2", seed: "2" });
    expect(
      runsIn("jobs")
        .filter((run) => !run.startsWith("report"))
        .sort(),
    ).toEqual(["migrate:1", "migrate:2", "seed:1"]);

    const claims = await claimsIn("jobs");
    await deploy({}, { decommission: true });
    await gone("rolebinding", "migrate", "jobs");
    await gone("serviceaccount", "migrate", "jobs");
    expect(await claimsIn("jobs")).toEqual(claims);
  });

  test("under helm delivery too, a change in a hook alone runs it", async () => {
    const fleet = await fleetIn("jobs-helm");
    for (const migrate of ["1", "2"])
      await fleet.deploy({ apps: { "jobs-helm": shop({ migrate }, byHelm) } });
    expect(runsIn("jobs-helm")).toEqual(["migrate:1", "migrate:2"]);
  });

  test("a hook gets its account and config, and a Job after the install does not wait for the pods", async () => {
    const fleet = await fleetIn("awaited");
    const pod = { serviceAccountName: "setup", volumes: [{ name: "note", configMap: { name: "note" } }] };
    const hook = (name, events) => job(name, { annotations: { "helm.sh/hook": events }, pod });
    const files = plainFiles(
      ...[hook("before", "pre-upgrade"), hook("after", "post-install,post-upgrade")],
      ...[manifest("v1", "ServiceAccount", "setup"), note("a")],
    );
    unready.add("awaited/web");
    const apps = { awaited: shop(), setup: plain({ partOf: "awaited", namespace: "awaited" }) };
    const step = await fleet.commit({ apps }, files);
    await fleet.applySet();
    await until(async () => expect((await find("job", "after", "awaited")).status.succeeded).toBe(1));
    unready.delete("awaited/web");
    await fleet.settled(step);
  });
}

export function rollouts() {
  test("a ConfigMap stays until the new pods are ready, and status says what holds up the next commit", async () => {
    const fleet = await fleetIn("hashed");
    const region = (greeting) => ({ apps: { hashed: shop({ hashedConfig: true, greeting }) } });
    const configName = async () =>
      (await find("deployment", "web", "hashed")).spec.template.spec.containers[0].envFrom[0].configMapRef
        .name;
    await fleet.deploy(region("one"));
    const old = await configName();

    unready.add("hashed/web");
    await fleet.commit(region("two"));
    await fleet.refreshApplications();
    await until(async () =>
      expect((await application("hashed")).status.operationState.message).toContain(
        "waiting for healthy state",
      ),
    );
    expect(await configName()).not.toBe(old);
    expect((await find("configmap", old, "hashed")).metadata.deletionTimestamp).toBeUndefined();

    const step = await fleet.commit(region("three"));
    await fleet.refreshApplications();
    const { command } = await verdictOf("hashed");
    expect(command).toContain("terminate-op");
    await output(program("argocd"), command.split(" ").slice(1), { env: shellEnvironment() });
    await until(async () =>
      expect((await application("hashed")).status.operationState.syncResult.revision).toBe(step.id),
    );
    unready.delete("hashed/web");
    await fleet.settled(step);
    await gone("configmap", old, "hashed");
  });

  test.each(["rendered", "helm"])(
    "a stale Application syncs nothing of a new commit, under %s delivery",
    async (delivery) => {
      const name = `stale-${delivery}`;
      const fleet = await fleetIn(name);
      const region = (values) => ({ apps: { [name]: shop(values, { argocd: { delivery } }) } });
      await fleet.deploy(region({}));
      const step = await fleet.commit(region({ autoscaled: true, greeting: "new" }));
      await fleet.aheadOfSet(async () => {
        expect((await application(name)).status.conditions).toMatchObject([{ type: "ComparisonError" }]);
        expect((await find("configmap", "config", name)).data.greeting).toBe("hello");
      });
      await fleet.settled(step);
      expect((await find("deployment", "web", name)).spec.replicas).toBe(3);
    },
  );

  test.each(["rendered", "helm"])(
    "a CRD gains a field that is used at once, and loses it, under %s delivery",
    async (delivery) => {
      const name = `fields-${delivery}`;
      const fleet = await fleetIn(name);
      const group = `${name}.example.com`;
      const entry = {
        risk: "crd-field-removed",
        app: name,
        object: `CustomResourceDefinition shelfs.${group}`,
      };
      const policy = { accept: [{ ...entry, fields: ["spec.b"], reason: "A rollback" }] };
      for (const fields of [["a"], ["a", "b"], ["a"]])
        await fleet.deploy({
          policy,
          apps: { [name]: shop({ group, fields, racks: true }, { argocd: { delivery } }) },
        });
    },
  );

  test("a default in a list of another's CRD ends Synced, and a first sync waits for that CRD", async () => {
    const fleet = await fleetIn("lanes");
    const lane = manifest("lanes.example.com/v1", "Lane", "toll", { spec: { targets: [{ name: "toll" }] } });
    const step = await fleet.commit({ apps: { lanes: plain() } }, plainFiles(lane, note("a")));
    await fleet.applySet();
    await until(async () =>
      expect((await application("lanes")).status.operationState.retryCount).toBeGreaterThan(0),
    );

    const crd = schemalessCrd("lanes.example.com/v1", "Lane", "lanes");
    const item = {
      type: "object",
      properties: { name: { type: "string" }, share: { type: "integer", default: 1 } },
    };
    const spec = { type: "object", properties: { targets: { type: "array", items: item } } };
    crd.spec.versions[0].schema.openAPIV3Schema = { type: "object", properties: { spec } };
    await installCrds(cluster, [crd]);
    await fleet.settled(step);
    expect((await liveForm(lane, "lanes")).spec.targets).toEqual([{ name: "toll", share: 1 }]);
  });

  test("a failed sync gives up, its command restarts it, and a pin moves off it", async () => {
    const fleet = await fleetIn("failing");
    // The default limit, in less time.
    const argocd = { syncPolicy: { retry: { backoff: { duration: "100ms", maxDuration: "100ms" } } } };
    const region = (revision = "main") => ({ git: { revision }, apps: { failing: plain({ argocd }) } });
    const elsewhere = (namespace) => note("a", { metadata: { name: "other", namespace } });
    const good = await fleet.commit(region(), plainFiles(note("good")));
    const bad = await fleet.commit(region(), plainFiles(note("bad"), elsewhere("failing-never")));
    const late = await fleet.commit(region(), plainFiles(note("late"), elsewhere("failing-late")));
    const pin = async ({ id }) => {
      await fleet.commit(region(id));
      await fleet.applySet();
    };

    await pin(bad);
    await until(async () =>
      expect((await application("failing")).status.operationState.retryCount).toBeGreaterThan(0),
    );
    await pin(good);
    await fleet.settled(good);

    await pin(late);
    await until(async () => expect((await verdictOf("failing")).message).toContain("has given up"));
    await cluster.apply([manifest("v1", "Namespace", "failing-late")]);
    const { command } = await verdictOf("failing");
    await output(program("argocd"), [...command.split(" ").slice(1), "--async"], { env: shellEnvironment() });
    await fleet.settled(late);
  });

  test("Argo CD itself refuses to empty an app", async () => {
    const fleet = await fleetIn("emptied");
    await fleet.deploy({ apps: { emptied: shop() } });
    const apps = { emptied: shop({ enabled: false }) };
    expect((await fleet.commit({ apps })).refusal).toContain("risk: emptied");
    const accept = [{ risk: "emptied", app: "emptied", object: "Application emptied", reason: "A test" }];
    await fleet.commit({ apps, policy: { accept } });
    await fleet.refreshSet();
    await fleet.refreshApplications();
    await until(async () =>
      expect((await application("emptied")).status.conditions).toMatchObject([{ type: "SyncError" }]),
    );
    expect(await find("configmap", "config", "emptied")).toBeDefined();
  });
}

export function remedies() {
  test("under helm delivery, the commands in a refusal do what the sync cannot", async () => {
    const fleet = await fleetIn("patched");
    await fleet.deploy({ apps: { patched: shop({}, byHelm) } });
    const apps = { patched: shop({ keys: ["user"], strategy: "Recreate" }, byHelm) };
    const { refusal } = await fleet.commit({ apps });
    const entries = refusal.match(/- risk:[^]*?reason: ""/g).map((text) => parse(`      ${text}`)[0]);
    const accept = entries.map((entry) => ({ ...entry, reason: "Patched by hand" }));
    const step = await fleet.commit({ apps, policy: { accept } });
    await fleet.refreshApplications();
    await until(async () =>
      expect((await application("patched")).status.operationState.retryCount).toBeGreaterThan(0),
    );
    expect((await find("secret", "login", "patched")).data).toHaveProperty("token");
    for (const command of refusal.match(/(?<=run: kubectl ).*/g))
      await cluster.kubectl(command.replaceAll("'", "").split(" "));
    await fleet.settled(step);
  });
}

export function fromEarlierRelease() {
  test("the step from 0.3's dist/ restarts nothing, and protects what the next step would lose", async () => {
    const fleet = await fleetIn("earlier");
    const stored = Object.entries(under("dist", readTree(join(import.meta.dirname, "dist-0.3"))));
    const moved = (text) => text.replaceAll("https://git.example.com/fleet.git", fleet.url);
    writeTree(fleet.dir, Object.fromEntries(stored.map(([path, text]) => [path, moved(text)])));
    const old = commit(fleet.dir);
    await fleet.applySet();
    for (const name of ["earlier", "earlier-helm"]) await synced(name, old);

    const values = {
      group: "earlier.example.com",
      ownNamespace: true,
      fields: ["colour"],
      migrate: "1",
      seed: "1",
    };
    const region = (changes = {}, helmChanges = {}, revision = "main") => ({
      git: { revision },
      apps: {
        earlier: shop({ ...values, ...changes }),
        "earlier-helm": shop({ password: true, ...helmChanges }, byHelm),
      },
    });
    const lasting = async () => ({
      claims: await claimsIn("earlier", "earlier-helm"),
      namespace: (await find("namespace", "earlier")).metadata.uid,
      pods: (await find("deployment", "web", "earlier")).spec.template,
      password: (await find("secret", "login", "earlier-helm")).data.password,
      seeds: runsIn("earlier").filter((run) => run.startsWith("seed")),
    });

    const next = {
      claim: "",
      ownNamespace: false,
      keys: ["user"],
      strategy: "Recreate",
      fields: ["colour", "size"],
    };
    const { refusal } = await fleet.commit(region(next));
    expect(refusal.match(/(?<=risk: ).*/g).sort()).toEqual([
      "key-stays",
      "removed",
      "removed",
      "strategy-refused",
    ]);

    // The new set reads the old files, and gives them a limit.
    await fleet.commit(region({}, {}, old));
    await fleet.applySet();
    const pinned = {
      spec: { syncPolicy: { retry: { limit: 10 } } },
      status: { sync: { comparedTo: { source: { targetRevision: old } } } },
    };
    for (const name of ["earlier", "earlier-helm"]) await synced(name, old, pinned);
    const before = await lasting();
    expect((await fleet.commit(region(next, {}, old))).refusal).toBeUndefined();
    expect((await fleet.commit(region(next))).refusal).toContain(
      "when the pin moves, PersistentVolumeClaim earlier/data",
    );

    await fleet.deploy(region({}, {}, "main"));
    // Until an Application has the new settings, each render still makes a new password.
    const upgraded = await lasting();
    expect(upgraded).toEqual({ ...before, password: upgraded.password });
    await fleet.deploy(region({ ...next, seed: "2" }, { greeting: "new" }));
    expect(await lasting()).toEqual(upgraded);
    await fleet.deploy({
      apps: { earlier: shop({}, { decommission: true }), "earlier-helm": region().apps["earlier-helm"] },
    });
    // The changelog's step: Argo CD never takes an annotation off a role or a binding.
    await patch("rolebinding", "migrate", "earlier", { metadata: { annotations: { "helm.sh/hook": null } } });
    await gone("rolebinding", "migrate", "earlier");
  });
}
