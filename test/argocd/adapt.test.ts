import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { parse, stringify } from "yaml";
import { compile } from "../../src/compile/compile.js";
import { builtInApis } from "../../src/kubernetes/catalog.js";
import { configMap, fleet, HELM_DELIVERY } from "../sources/fleet.js";
import { CLUSTER_PROGRAMS, startCluster } from "../support/cluster.js";
import { missing, PATH } from "../support/programs.js";
import { problemsOf, project } from "../support/project.js";
import { caseApp, CASES } from "./cases.js";
import { HOOK, job, WAVE } from "./support.js";

vi.stubEnv("PATH", PATH);

async function compiled(app, files, settings = {}) {
  const {
    fleet: result,
    files: dist,
    warnings,
  } = await compile(
    project({ ...fleet({ app }, { policy: { images: { requireDigest: false } }, ...settings }), ...files }),
  );
  return {
    objects: result.apps[0].objects,
    application: parse(dist.get("apps/test/us-east-1/one/app.yaml")).app,
    dist,
    warnings: warnings.map(({ rule, message }) => `${rule}: ${message}`),
  };
}

const ofCase = (name, app = {}, settings = {}) => compiled(caseApp(name, app), CASES, settings);
const ofManifests = (items, app = {}) =>
  compiled(
    { chart: { manifests: "./plain" }, ...app },
    { "plain/all.yaml": stringify({ apiVersion: "v1", kind: "List", items }) },
  );
const object = (kind, annotations, rest = {}) => ({
  apiVersion: "v1",
  kind,
  metadata: { name: "thing", annotations },
  ...rest,
});
const claim = (annotations) =>
  object("PersistentVolumeClaim", annotations, {
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
  });
const isHookDigest = ({ metadata }) => metadata.name === "fleetc-hooks-app";
const annotationsOf = ({ objects }) =>
  objects.filter((one) => !isHookDigest(one)).map(({ metadata }) => metadata.annotations);
const KEPT = {
  "argocd.argoproj.io/sync-options": "Prune=false",
  "argocd.argoproj.io/compare-options": "IgnoreExtraneous",
};

describe("plain manifests", () => {
  it("keep their own sync options", async () => {
    const keep = (options) =>
      ofManifests([claim({ "helm.sh/resource-policy": "keep", "argocd.argoproj.io/sync-options": options })]);
    const optionsOf = async (options) =>
      annotationsOf(await keep(options))[0]["argocd.argoproj.io/sync-options"];
    expect(await optionsOf("Replace=true, Validate=false")).toBe("Replace=true,Validate=false,Prune=false");
    expect(await optionsOf("Prune=confirm")).toBe("Prune=confirm");
  });

  it.each([
    [
      "a Secret that is made at install",
      object("Secret", { "helm.sh/hook": "pre-install", "helm.sh/hook-weight": "-5" }),
    ],
    ["a claim that is a hook of every upgrade", claim({ "helm.sh/hook": "pre-install,pre-upgrade" })],
    ["a claim that is Argo CD's hook", claim({ [HOOK]: "PreSync", [WAVE]: "-3" })],
    [
      "a Namespace that is Argo CD's hook",
      object("Namespace", { [HOOK]: "Sync", "argocd.argoproj.io/hook-delete-policy": "BeforeHookCreation" }),
    ],
  ])("turn %s into an object that stays", async (_, hook) => {
    expect(annotationsOf(await ofManifests([hook]))).toEqual([KEPT]);
  });

  it.each([
    { "helm.sh/hook": "pre-install,pre-upgrade" },
    { "helm.sh/hook": "pre-install", "helm.sh/hook-delete-policy": "hook-succeeded" },
    { "argocd.argoproj.io/hook": "PreSync" },
  ])("leave a hook that is meant to come and go: %j", async (annotations) => {
    expect(annotationsOf(await ofManifests([object("ConfigMap", annotations)]))).toEqual([annotations]);
  });

  it.each([
    { [HOOK]: "PreSync", "argocd.argoproj.io/hook-delete-policy": "HookSucceeded" },
    { [HOOK]: "Skip" },
  ])("leave a claim that is not meant to stay: %j", async (annotations) =>
    expect(annotationsOf(await ofManifests([claim(annotations)]))).toEqual([annotations]),
  );

  it.each([
    ["a PreSync hook", { [HOOK]: "PreSync" }, "-1"],
    ["an early wave", { [WAVE]: "-5" }, "-5"],
  ])("apply a claim that was a hook together with %s that mounts it", async (_, annotations, wave) => {
    const pod = { volumes: [{ name: "data", persistentVolumeClaim: { claimName: "thing" } }] };
    const result = await ofManifests([
      claim({ [HOOK]: "PreSync", [WAVE]: "-3" }),
      job("seed", { annotations, pod }),
    ]);
    expect(annotationsOf(result).map((all) => all[WAVE])).toEqual([wave, wave]);
    expect(result.warnings).toEqual([]);
  });

  it("keep the other events of a delete hook, and join copies of one hook", async () => {
    const result = await ofManifests([
      object("ConfigMap", { "helm.sh/hook": "pre-upgrade, pre-delete" }),
      object("ConfigMap", { "helm.sh/hook": "post-upgrade" }),
      object("Secret", { "argocd.argoproj.io/hook": "PostDelete" }),
    ]);
    expect(annotationsOf(result)).toEqual([{ "helm.sh/hook": "pre-upgrade,post-upgrade" }]);
    expect(result.warnings).toEqual([
      expect.stringContaining("hook-left-out: app: the delete hook Secret app/thing"),
    ]);
  });

  it("keep a real caBundle", async () => {
    const service = (caBundle) => ({
      apiVersion: "apiregistration.k8s.io/v1",
      kind: "APIService",
      metadata: { name: "v1.example.com" },
      spec: { group: "example.com", version: "v1", groupPriorityMinimum: 1, versionPriority: 1, caBundle },
    });
    const real = Buffer.from("-----BEGIN CERTIFICATE-----\nMIIB\n").toString("base64");
    expect((await ofManifests([service(real)])).objects[0].spec.caBundle).toBe(real);
    expect((await ofManifests([service("Cg==")])).objects[0].spec).not.toHaveProperty("caBundle");
  });

  it("never spell Argo CD's skip marker, and keep their text", async () => {
    const data = {
      "+argocd:skip-file-rendering": "",
      a: '{"+argocd:skip-file-rendering"}',
      b: "x\n+argocd:skip-file-rendering\n",
    };
    const thing = { apiVersion: "example.com/v1", kind: "Thing", metadata: { name: "thing" }, data };
    const text = (await ofManifests([thing])).dist.get(
      "clusters/test/us-east-1/one/app/50_thing.example.com_thing.yaml",
    );
    expect(text).not.toContain("+argocd");
    expect(parse(text).data).toEqual(data);
  });
});

describe.skipIf(missing("helm"))("a Helm chart", () => {
  it("loses its delete hooks only while its objects are preserved", async () => {
    const preserved = await ofCase("delete-hook");
    expect(preserved.objects.map(({ kind }) => kind)).toEqual(["ConfigMap"]);
    expect(preserved.warnings).toEqual([
      expect.stringContaining("the delete hook Job app/wipe is left out"),
      expect.stringContaining("the rollback hook Job app/undo is left out"),
    ]);
    const deleted = await ofCase("delete-hook", { argocd: { preserveResourcesOnDeletion: false } });
    expect([deleted.objects.length, deleted.warnings]).toEqual([3, []]);
  });

  it.each([
    ["delete-hook", "warning", "runs the delete hook Job app/wipe"],
    ["hook-claim", "error", "deletes the hook PersistentVolumeClaim app/data"],
    ["hook-twin", "error", "deletes the hook ServiceAccount app/web"],
  ])("%s gets a %s under helm delivery", async (name, severity, says) => {
    const policy = { images: { requireDigest: false } };
    expect(
      await problemsOf({ ...fleet({ app: caseApp(name, HELM_DELIVERY) }, { policy }), ...CASES }),
    ).toMatchObject([
      { rule: "helm-delivery-differs", severity, message: expect.stringContaining(`app: Argo CD ${says}`) },
    ]);
  });

  it("under helm delivery adds to the user's own settings", async () => {
    const ignored = { kind: "Secret", jsonPointers: ["/data"] };
    const argocd = {
      delivery: "helm",
      ignoreDifferences: [ignored],
      syncPolicy: { syncOptions: ["PruneLast=true"] },
    };
    const { application, warnings } = await ofCase("aggregated-role", { argocd });
    expect(application.ignoreDifferences).toMatchObject([
      ignored,
      { name: "gizmo-all", jqPathExpressions: [".rules"] },
    ]);
    expect(application.syncPolicy.syncOptions.slice(2)).toEqual([
      "RespectIgnoreDifferences=true",
      "PruneLast=true",
    ]);
    expect(warnings).toEqual([]);
  });

  it.each([
    [undefined, "true", "true"],
    ["1.20.4", "false", "true"],
    ["v1.18", "false", "false"],
  ])("sees the built-in kinds of Kubernetes %s", async (version, budget, ingress) => {
    const { objects } = await ofCase("capabilities", {}, { kubernetes: { version } });
    expect(objects[0].data).toEqual({ budget, ingress });
  });
});

it("a folder past Argo CD's limit gets a warning", async () => {
  const files = (amount) =>
    Object.fromEntries(
      Array.from({ length: amount }, (_, index) => [
        `plain/${index}.yaml`,
        configMap(`c${index}`, `{a: ${"x ".repeat(475_000)}x}`),
      ]),
    );
  const warningsOf = async (amount) =>
    (await compiled({ chart: { manifests: "./plain" } }, files(amount))).warnings;
  expect(await warningsOf(10)).toEqual([]);
  expect(await warningsOf(11)).toEqual([
    expect.stringContaining("folder-too-large: the manifests of app are 10.5 MB"),
  ]);
});

describe.skipIf(missing(...CLUSTER_PROGRAMS))("the built-in APIs", () => {
  let cluster;
  beforeAll(async () => void (cluster = await startCluster()));
  afterAll(() => cluster?.stop());

  it("are those that a real server lists", async () => {
    const rows = (await cluster.kubectl(["api-resources", "--no-headers"])).trim().split("\n");
    const served = rows
      .map((row) => row.trim().split(/ +/).slice(-3))
      .flatMap(([version, , kind]) => [version, `${version}/${kind}`]);
    // kubectl lists each kind in its preferred version alone.
    const older = ["autoscaling/v1", "autoscaling/v1/HorizontalPodAutoscaler"];
    expect(new Set(builtInApis("1.34.3"))).toEqual(new Set([...served, ...older]));
  });
});
