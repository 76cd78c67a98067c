// Which steps are refused, and what `policy.accept` does. test/argocd/transitions has the same on a real Argo CD.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { parse, stringify } from "yaml";
import { InputError } from "../../src/base/errors.js";
import { Project } from "../../src/base/project.js";
import { compile } from "../../src/compile/compile.js";
import { withDrafts } from "../../src/promote/drafts.js";
import { claim, manifest } from "../argocd/support.js";
import { crd, workload } from "../diff/support.js";
import { yamlOf } from "../rules/support.js";
import { folder, readTree, writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { fleetc } from "../support/processes.js";
import { missing, PATH } from "../support/programs.js";
import { publish } from "../support/publish.js";

vi.stubEnv("PATH", PATH);

const NOTE = manifest("v1", "ConfigMap", "note");
const BY_HELM = { argocd: { delivery: "helm" } };
const OFF = ["container-not-hardened", "image-unpinned", "secret-material", "app-empty", "config-missing"];

/** One side of a step: the objects and settings of the app `db`, and more config for its region. */
function filesOf({ objects = [], app = {}, name = "db", region = {}, template = "" }) {
  const chart = app.argocd?.delivery === "helm" || objects === null || template;
  const policy = { rules: Object.fromEntries(OFF.map((id) => [id, "off"])) };
  const apps = {
    [name]: { chart: chart ? { helm: "./db" } : { manifests: "./db/templates" }, ...app },
    other: { chart: { manifests: "./other" } },
  };
  return {
    "config/defaults.yaml": stringify({ git: { repo: "https://git.example.com/fleet.git" }, policy }),
    "config/prod/eu.yaml": stringify({ clusters: { a: {} }, apps, ...region }),
    "db/Chart.yaml": "apiVersion: v2\nname: db\nversion: 1.0.0\n",
    "db/templates/all.yaml": objects === null ? "" : `${yamlOf([NOTE, ...objects])}---\n${template}`,
    "other/all.yaml": yamlOf(NOTE),
  };
}

async function committed(side) {
  const dir = folder(filesOf(side));
  git(dir, "init", "--initial-branch=main");
  await publish(join(dir, "dist"), (await compile(dir)).files);
  commit(dir);
  return dir;
}

/** The problems of the step to `side`. Without errors, dist/ is written. */
async function stepTo(dir, side) {
  writeTree(dir, filesOf(side));
  try {
    return await withDrafts(new Project(dir), new Map(), {}, ({ write }) => write());
  } catch (thrown) {
    if (thrown instanceof InputError) return thrown.problems;
    throw thrown;
  }
}

const entryIn = ({ remedy }) => parse(remedy.slice(remedy.indexOf("policy:"))).policy.accept[0];
const summary = (problem) =>
  problem.remedy.includes("policy:")
    ? `${entryIn(problem).risk} ${entryIn(problem).object}`
    : problem.message;
const refusals = async (before, after) => (await stepTo(await committed(before), after)).map(summary);

const option = (text) => ({ "argocd.argoproj.io/sync-options": text });
const database = (spec, name = "main", annotations = undefined) =>
  manifest("example.com/v1", "Cluster", name, { spec }, annotations);
const STORAGE = { storage: { size: "100Gi" } };
const { spec: claimSpec } = claim("data");
const store = (name, more = {}) => {
  const set = workload(
    {},
    { volumeClaimTemplates: [{ metadata: { name: "data" }, spec: claimSpec }], ...more },
    "StatefulSet",
  );
  return { ...set, metadata: { name } };
};
const deleting = (when, replicas = 3) =>
  store("pg", { replicas, persistentVolumeClaimRetentionPolicy: { [when]: "Delete" } });
const mounting = (claimName) => {
  const deployment = workload({ volumeMounts: [{ name: "data", mountPath: "/data" }] });
  deployment.spec.template.spec.volumes = [{ name: "data", persistentVolumeClaim: { claimName } }];
  return deployment;
};
function widgets(spec, status = {}) {
  const properties = (names) => Object.fromEntries(names.map((name) => [name, { type: "string" }]));
  const definition = crd(properties(spec), "widgets.example.com");
  const [version] = definition.spec.versions;
  version.storage = true;
  version.schema.openAPIV3Schema.properties.status = { type: "object", properties: status };
  definition.spec.names = { kind: "Widget", plural: "widgets" };
  return definition;
}
const cascading = { argocd: { preserveResourcesOnDeletion: false } };

it.each([
  [
    "a new namespace",
    { objects: [claim("data")] },
    { objects: [claim("data")], app: { namespace: "new" } },
    "claim-replaced PersistentVolumeClaim db/data",
  ],
  [
    "a claim's new name",
    { objects: [claim("data")] },
    { objects: [claim("disk")] },
    "claim-replaced PersistentVolumeClaim db/data",
  ],
  [
    "a StatefulSet's new name",
    { objects: [store("pg")] },
    { objects: [store("postgres")] },
    "claim-replaced StatefulSet db/pg",
  ],
  [
    "a StatefulSet in place of a claim",
    { objects: [claim("data")] },
    { objects: [store("pg")] },
    "claim-replaced PersistentVolumeClaim db/data",
  ],
  ["a database that goes", { objects: [database(STORAGE)] }, {}, "removed Cluster main"],
  [
    "a database that is decommissioned",
    { objects: [database(STORAGE)] },
    { app: { decommission: true } },
    "removed Cluster main",
  ],
  [
    "a kept database's new name",
    { objects: [database(STORAGE, "a", option("Prune=false"))] },
    { objects: [database(STORAGE, "b")] },
    "claim-replaced Cluster a",
  ],
  [
    "a StatefulSet that takes its claims along",
    { objects: [deleting("whenDeleted")] },
    {},
    "claims-deleted StatefulSet db/pg",
  ],
  [
    "fewer pods, and so fewer claims",
    { objects: [deleting("whenScaled")] },
    { objects: [deleting("whenScaled", 1)] },
    "claims-deleted StatefulSet db/pg",
  ],
  [
    "a CRD's stored field",
    { objects: [widgets(["a", "b"])] },
    { objects: [widgets(["a"])] },
    "crd-field-removed CustomResourceDefinition widgets.example.com",
  ],
  ["an app that is turned off", {}, { app: { enabled: false } }, "orphaned Application db"],
  [
    "an app that `where` no longer selects",
    {},
    { app: { where: { role: "b" } }, region: { clusters: { a: {}, b: { role: "b" } } } },
    "orphaned Application db",
  ],
  [
    "a new name for an Application that takes its objects along",
    { app: cascading },
    { app: { argocd: { ...cascading.argocd, name: "new" } } },
    "removed Application db",
  ],
])("refuses %s", async (_, before, after, refusal) =>
  expect(await refusals(before, after)).toEqual([refusal]),
);

it.each([
  [
    "a claim, a volume and a Namespace that go",
    { objects: [claim("data"), manifest("v1", "Namespace", "db")] },
    {},
  ],
  ["a claim that asks to be pruned", { objects: [claim("data", option("Prune=true"))] }, {}],
  [
    "a claim whose Application takes its objects along",
    { objects: [claim("data")], app: cascading },
    { app: { enabled: false } },
  ],
  ["one more claim", { objects: [claim("data")] }, { objects: [claim("data"), claim("disk")] }],
  [
    "a new claim beside one that is still mounted",
    { objects: [claim("data"), mounting("data")] },
    { objects: [claim("disk"), mounting("data")] },
  ],
  [
    "a new claim that is a copy",
    { objects: [claim("data")] },
    {
      objects: [
        {
          ...claim("disk"),
          spec: { ...claimSpec, dataSource: { kind: "PersistentVolumeClaim", name: "data" } },
        },
      ],
    },
  ],
  ["a StatefulSet that adopts the claim", { objects: [claim("data-pg-0")] }, { objects: [store("pg")] }],
  ["a StatefulSet that leaves its claims", { objects: [store("pg")] }, {}],
  [
    "a policy that deletes claims later",
    { objects: [store("pg", { replicas: 3 })] },
    { objects: [deleting("whenScaled")] },
  ],
  [
    "a resource without storage",
    { objects: [database({ resources: { requests: { memory: "1Gi", "ephemeral-storage": "1Gi" } } })] },
    {},
  ],
  [
    "a resource whose storage is off",
    { objects: [database({ persistence: { enabled: false, size: "1Gi" } })] },
    {},
  ],
  [
    "a database whose deletion a person confirms",
    { objects: [database(STORAGE, "main", option("Prune=confirm"))] },
    {},
  ],
  [
    "a field of a CRD's status",
    { objects: [widgets(["a"], { phase: { type: "string" } })] },
    { objects: [widgets(["a"])] },
  ],
  [
    "an app's new name",
    { objects: [claim("data")] },
    { objects: [claim("data")], name: "store", app: { namespace: "db", argocd: { name: "db" } } },
  ],
  [
    "an app whose objects another Application takes",
    { objects: [claim("data")] },
    { objects: [claim("data")], name: "store", app: { namespace: "db" } },
  ],
  ["a decommissioned app that goes", { app: { decommission: true } }, { app: { enabled: false } }],
])("allows %s", async (_, before, after) => expect(await refusals(before, after)).toEqual([]));

describe.skipIf(missing("helm"))("a Helm chart", () => {
  const secret = (content, annotations = undefined) =>
    manifest("v1", "Secret", "login", content, annotations);
  const reading = (name) => [
    manifest("v1", "ConfigMap", name),
    workload({ envFrom: [{ configMapRef: { name } }] }),
  ];
  const generated = (...keys) =>
    `${yamlOf(secret({}))}data:\n${keys.map((key) => `  ${key}: {{ randAlphaNum 16 | b64enc }}\n`).join("")}`;
  const binding = manifest(
    "rbac.authorization.k8s.io/v1",
    "RoleBinding",
    "setup",
    {
      roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "view" },
      subjects: [{ kind: "ServiceAccount", name: "default" }],
    },
    { "helm.sh/hook": "pre-install,pre-upgrade" },
  );

  it.each([
    ["a claim that goes", [claim("data")], [], "removed PersistentVolumeClaim db/data"],
    [
      "a Secret that Helm keeps",
      [secret({}, { "helm.sh/resource-policy": "keep" })],
      [],
      "removed Secret db/login",
    ],
    [
      "a key of stringData",
      [secret({ stringData: { a: "1", b: "2" } })],
      [secret({ stringData: { a: "1" } })],
      "key-stays Secret db/login",
    ],
    [
      "a change to Recreate",
      [workload()],
      [workload({}, { strategy: { type: "Recreate" } })],
      "strategy-refused Deployment db/thing",
    ],
    ["a ConfigMap's new name", reading("one"), reading("two"), "pruned-early ConfigMap db/one"],
  ])("%s is refused under helm delivery alone", async (_, before, after, refusal) => {
    const step = (app) => refusals({ objects: before, app }, { objects: after, app });
    expect(await step(BY_HELM)).toEqual([refusal]);
    expect(await step({})).toEqual([]);
  });

  it("keeps a ConfigMap for the old pods with the option that the refusal names", async () => {
    const app = { argocd: { delivery: "helm", syncPolicy: { syncOptions: ["PruneLast=true"] } } };
    expect(
      await refusals({ objects: reading("one"), app: BY_HELM }, { objects: reading("two"), app }),
    ).toEqual([]);
  });

  it("is refused where it renders nothing", async () => {
    expect(await refusals({}, { objects: null })).toEqual(["emptied Application db"]);
  });

  it("is refused where a made-up key would never be written, or a hook's access would stay", async () => {
    const side = (...keys) => ({ template: generated(...keys), app: BY_HELM });
    expect(await refusals(side("a"), side("a", "b"))).toEqual(["key-missing Secret db/login"]);
    expect(await refusals({ app: BY_HELM }, side("a"))).toEqual([]);
    const decommissioned = { app: { ...BY_HELM, decommission: true } };
    expect(await refusals({ objects: [binding], app: BY_HELM }, decommissioned)).toEqual([
      "orphaned RoleBinding db/setup",
    ]);
  });
});

it("behind a pin, refuses only the loss of what the pin has", async () => {
  const [old, added] = [database(STORAGE, "old"), database(STORAGE, "added")];
  const dir = await committed({ objects: [old] });
  const region = { git: { revision: git(dir, "rev-parse", "HEAD") } };
  await stepTo(dir, { objects: [old, added], region });
  commit(dir);
  expect((await stepTo(dir, { region })).map(summary)).toEqual(["removed Cluster old"]);
  expect(await stepTo(dir, { objects: [old], region })).toEqual([]);
  expect(await stepTo(dir, { objects: [old] })).toEqual([]);
});

describe("an entry of policy.accept", () => {
  const [before, after] = [{ objects: [widgets(["a", "b", "c"])] }, { objects: [widgets(["a", "c"])] }];
  const accepting = (side, entry, more = {}) => ({
    ...side,
    region: { policy: { accept: [{ ...entry, reason: "Nothing sets it" }] }, ...more },
  });
  const NEEDLESS = expect.stringContaining("is no longer needed");

  it("is the one that the refusal prints, needs a reason, and covers nothing else", async () => {
    const dir = await committed(before);
    const entry = entryIn((await stepTo(dir, after))[0]);
    expect(entry).toMatchObject({ app: "db", fields: ["spec.b"], reason: "" });
    expect(await stepTo(dir, { ...after, region: { policy: { accept: [entry] } } })).toMatchObject([
      { message: expect.stringContaining("reason"), at: { file: "config/prod/eu.yaml" } },
    ]);
    for (const other of [
      { app: "other" },
      { risk: "removed" },
      { object: "Widget x" },
      { fields: ["spec.c"] },
    ]) {
      const problems = await stepTo(dir, accepting(after, { ...entry, ...other }));
      expect(problems.map(({ severity }) => severity)).toEqual(["error", "warning"]);
    }
    expect((await stepTo(dir, accepting({ objects: [widgets(["a"])] }, entry)))[0].severity).toBe("error");
    expect(await stepTo(dir, accepting(after, entry))).toEqual([]);

    commit(dir);
    expect(await stepTo(dir, accepting(after, entry))).toMatchObject([
      { severity: "warning", message: NEEDLESS, at: { file: "config/prod/eu.yaml" } },
    ]);
  });

  it("holds for the clusters that its layer reaches, beside those of other layers", async () => {
    const dir = await committed({ ...before, region: { clusters: { a: {}, b: {} } } });
    const [refusal] = await stepTo(dir, { ...after, region: { clusters: { a: {}, b: {} } } });
    expect(refusal.clusters).toEqual(["prod/eu/a", "prod/eu/b"]);
    const own = accepting(after, entryIn(refusal)).region;
    expect(await stepTo(dir, { ...after, region: { clusters: { a: own, b: {} } } })).toMatchObject([
      { clusters: ["prod/eu/b"] },
    ]);
    const clusters = { a: { policy: { accept: [] } }, b: {} };
    expect(await stepTo(dir, accepting(after, entryIn(refusal), { clusters }))).toEqual([]);
  });

  it("is needed until its branch is merged, and until each pin has moved", async () => {
    const dir = await committed(before);
    const pinned = { git: { revision: git(dir, "rev-parse", "HEAD") } };
    const entry = entryIn((await stepTo(dir, after))[0]);
    git(dir, "switch", "--create", "change");
    await stepTo(dir, accepting(after, entry, pinned));
    commit(dir);
    expect(await stepTo(dir, accepting(after, entry, pinned))).toEqual([]);
    git(dir, "switch", "--force-create", "main");
    expect(await stepTo(dir, accepting(after, entry, pinned))).toEqual([]);

    const moved = { git: { revision: git(dir, "rev-parse", "HEAD") } };
    expect((await stepTo(dir, { ...after, region: moved }))[0].message).toContain("when the pin moves");
    expect(await stepTo(dir, accepting(after, entry, moved))).toEqual([]);
    commit(dir);
    expect(await stepTo(dir, accepting(after, entry, moved))).toMatchObject([{ message: NEEDLESS }]);
  });
});

describe("the command line", () => {
  const loss = { objects: [database(STORAGE)] };

  it("synth changes nothing when it refuses, and takes back what was never committed", async () => {
    const cwd = await committed({});
    writeTree(cwd, filesOf(loss));
    expect((await fleetc(["synth"], { cwd })).code).toBe(0);
    writeTree(cwd, filesOf({}));
    expect((await fleetc(["synth"], { cwd })).code).toBe(0);

    await stepTo(cwd, loss);
    commit(cwd);
    const dist = readTree(join(cwd, "dist"));
    writeTree(cwd, filesOf({}));
    for (const flags of [[], ["--only=prod/eu/a"], ["--allow-removal"]])
      expect(await fleetc(["synth", ...flags], { cwd })).toMatchObject({
        code: 1,
        stderr: expect.stringContaining("risk: removed"),
      });
    expect(readTree(join(cwd, "dist"))).toEqual(dist);
    expect((await fleetc(["synth", "--out=trial"], { cwd })).code).toBe(0);
  });

  it("check --base refuses a loss that was committed, and says so after a run that passed", async () => {
    const cwd = await committed(loss);
    writeTree(cwd, filesOf({}));
    await publish(join(cwd, "dist"), (await compile(cwd)).files);
    commit(cwd);
    expect((await fleetc(["check"], { cwd })).code).toBe(0);
    expect(await fleetc(["check", "--base=HEAD^"], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("risk: removed"),
    });
    expect((await fleetc(["check", "--base=nowhere"], { cwd })).code).toBe(2);

    rmSync(join(cwd, ".git"), { recursive: true });
    expect((await fleetc(["check"], { cwd })).code).toBe(0);
    expect((await fleetc(["check", "--base=HEAD"], { cwd })).code).toBe(1);
  });

  it("a cluster's new name is no removal while its Secret stays, and diff says what stays", async () => {
    const argocd = { clusterSelector: { cluster_name: "a" } };
    const cwd = await committed({ objects: [claim("data")] });
    writeTree(cwd, filesOf({ region: { clusters: { first: { argocd } } } }));
    const { risks, warnings } = JSON.parse((await fleetc(["diff", "--format=json"], { cwd })).stdout);
    expect(risks).toEqual([]);
    expect(warnings).toMatchObject([
      { id: "kept", message: expect.stringContaining("kubectl delete persistentvolumeclaim data -n db") },
    ]);
  });
});
