// What fleetc writes so that a step syncs. test/argocd/transitions.test.ts shows on a real Argo CD that it does.
import { describe, expect, it, vi } from "vitest";
import { parse } from "yaml";
import { workload } from "../diff/support.js";
import { widgetCrd, yamlOf } from "../rules/support.js";
import { missing, PATH } from "../support/programs.js";
import { compiled, problemsOf } from "../support/project.js";
import { claim, HOOK, job, manifest, plainFleet, releaseFleet, WAVE } from "./support.js";

vi.stubEnv("PATH", PATH);

const REGION = { policy: { rules: { "secret-material": "off", "image-unpinned": "off" } } };
const OPTIONS = "argocd.argoproj.io/sync-options";
const settingsIn = (dist, name = "app") => parse(dist[`apps/test/one/mc01/${name}.yaml`]).app;

async function written(objects, settings = {}, region = {}) {
  const dist = await compiled(plainFleet({ app: objects }, { app: settings }, { ...REGION, ...region }));
  const files = Object.entries(dist).filter(([path]) => /^clusters\/.*\.yaml$/.test(path));
  const byName = Object.fromEntries(files.map(([, text]) => [parse(text).metadata.name, parse(text)]));
  const annotation = (name, key) => byName[name].metadata.annotations?.[key];
  /** `Sync/-1` for a hook, and `-1` for an ordinary object. */
  const turn = (name) => [annotation(name, HOOK), annotation(name, WAVE) ?? "0"].filter(Boolean).join("/");
  return { dist, byName, annotation, turn, settings: settingsIn(dist) };
}

const helmHook = (events, weight = 0, more = {}) => ({
  "helm.sh/hook": events,
  "helm.sh/hook-weight": String(weight),
  ...more,
});
const TEMPORARY = { "helm.sh/hook-delete-policy": "hook-succeeded" };
const account = (name, annotations = undefined) => manifest("v1", "ServiceAccount", name, {}, annotations);
const RBAC = "rbac.authorization.k8s.io";
const role = manifest(`${RBAC}/v1`, "Role", "reader", { rules: [] });
const binding = manifest(`${RBAC}/v1`, "RoleBinding", "reads", {
  roleRef: { apiGroup: RBAC, kind: "Role", name: "reader" },
  subjects: [{ kind: "ServiceAccount", name: "setup" }],
});
const AS_SETUP = { serviceAccountName: "setup" };

describe("hooks", () => {
  it("come after the account, permissions and config that they need, and before the rest", async () => {
    const pod = { ...AS_SETUP, volumes: [{ name: "a", configMap: { name: "needed" } }] };
    const { turn } = await written([
      job("first", { annotations: helmHook("pre-upgrade", -5) }),
      job("second", { annotations: helmHook("pre-upgrade"), pod }),
      ...[
        account("setup"),
        role,
        binding,
        manifest("v1", "ConfigMap", "needed"),
        manifest("v1", "ConfigMap", "other"),
      ],
    ]);
    expect(["first", "second", "setup", "reader", "reads", "needed", "other"].map(turn)).toEqual([
      "Sync/-6",
      "Sync/-1",
      "-1",
      "-1",
      "-1",
      "-1",
      "0",
    ]);
  });

  it("stay before the sync where they need only each other", async () => {
    const annotations = helmHook("pre-install,pre-upgrade", 0, TEMPORARY);
    const { byName } = await written([
      job("task", { annotations, pod: AS_SETUP }),
      account("setup", annotations),
    ]);
    expect([byName.task, byName.setup].map(({ metadata }) => metadata.annotations)).toEqual([
      annotations,
      annotations,
    ]);
  });

  it("of Helm's after the sync start with the last wave, in their order, and Argo CD's own wait", async () => {
    const { turn } = await written([
      manifest("v1", "ConfigMap", "late", {}, { [WAVE]: "2" }),
      account("setup", helmHook("post-upgrade", -1, TEMPORARY)),
      job("keys", { annotations: helmHook("post-upgrade", 5), pod: AS_SETUP }),
      job("users", { annotations: helmHook("post-upgrade", 6) }),
      job("smoke", { annotations: { [HOOK]: "PostSync" } }),
    ]);
    expect(["setup", "keys", "users", "smoke"].map(turn)).toEqual([
      "Sync/2",
      "Sync/2",
      "Sync/3",
      "PostSync/0",
    ]);
  });

  it("of the install alone become a Job that stays, whose helpers outlast it", async () => {
    const { byName, turn, settings } = await written([
      account("setup", helmHook("post-install", 0, TEMPORARY)),
      job("seed", {
        annotations: helmHook("post-install", 0, TEMPORARY),
        pod: AS_SETUP,
        ttlSecondsAfterFinished: 5,
      }),
    ]);
    expect(byName.seed.metadata.annotations).toEqual({ "fleetc.dev/runs": "once" });
    expect(byName.seed.spec).not.toHaveProperty("ttlSecondsAfterFinished");
    expect(turn("setup")).toBe("Sync,PostSync/0");
    expect(settings.ignoreDifferences).toMatchObject([
      { name: "seed", jsonPointers: expect.arrayContaining(["/spec/template"]) },
    ]);
  });

  it("have a digest that follows them and nothing else", async () => {
    const digest = async (...objects) => (await written(objects)).byName["fleetc-hooks-app"]?.data.digest;
    const hook = (backoffLimit) => job("task", { annotations: { [HOOK]: "PreSync" }, backoffLimit });
    expect(await digest(hook(1), account("a"))).toBe(await digest(account("b"), hook(1)));
    expect(await digest(hook(1))).not.toBe(await digest(hook(2)));
    expect(await digest(account("a"))).toBeUndefined();
  });
});

it("data is never pruned, unless it says otherwise, and config that pods read is pruned last", async () => {
  const { annotation, byName } = await written([
    ...[claim("data"), manifest("v1", "Namespace", "app"), claim("cache", { [OPTIONS]: "Prune=true" })],
    ...["read", "unread"].map((name) => manifest("v1", "ConfigMap", name)),
    workload({ envFrom: [{ configMapRef: { name: "read" } }] }),
  ]);
  expect(["data", "app", "read", "unread"].map((name) => annotation(name, OPTIONS))).toEqual([
    "Prune=false",
    "Prune=false",
    "PruneLast=true",
    undefined,
  ]);
  expect(byName.cache.metadata.annotations).toEqual({ [OPTIONS]: "Prune=true" });
});

it("a Secret is written as data, in which stringData wins", async () => {
  const secret = manifest("v1", "Secret", "login", {
    data: { a: "b2xk", b: "Yg==" },
    stringData: { a: "né" },
  });
  const { login } = (await written([secret])).byName;
  expect([login.data, login.stringData]).toEqual([{ a: "bsOp", b: "Yg==" }, undefined]);
});

it("an app's sync options merge with its cluster's by name", async () => {
  const options = (syncOptions) => ({ argocd: { syncPolicy: { syncOptions } } });
  const { settings } = await written(
    [account("a")],
    options(["Validate=true", "PruneLast=true"]),
    options(["Prune=confirm", "Validate=false", "CreateNamespace=false"]),
  );
  expect(settings.syncPolicy.syncOptions).toEqual([
    "ServerSideApply=true",
    "Prune=confirm",
    "CreateNamespace=false",
    "Validate=true",
    "PruneLast=true",
  ]);
});

it("the guard follows an app's settings, but not its labels or its objects", async () => {
  const guard = async (settings, name = "a") => (await written([account(name)], settings)).settings.guard;
  const plain = await guard({});
  expect([await guard({ argocd: { labels: { team: "a" } } }), await guard({}, "b")]).toEqual([plain, plain]);
  expect(await guard({ namespace: "other" })).not.toBe(plain);
});

it("replicas are left alone where an autoscaler of any app decides them", async () => {
  const scaleTargetRef = { apiVersion: "apps/v1", kind: "Deployment", name: "thing" };
  const scaler = manifest("autoscaling/v2", "HorizontalPodAutoscaler", "a", {
    spec: { scaleTargetRef, maxReplicas: 2 },
  });
  const ignored = async (namespace) => {
    const apps = { app: [workload({ resources: { requests: { cpu: "1" } } })], scaler: [scaler] };
    return settingsIn(await compiled(plainFleet(apps, { scaler: { namespace } }, REGION))).ignoreDifferences;
  };
  expect(await ignored("app")).toMatchObject([{ name: "thing", jsonPointers: ["/spec/replicas"] }]);
  expect(await ignored("elsewhere")).toBeUndefined();
});

describe("a custom resource", () => {
  const widget = (spec) => manifest("example.com/v1", "Widget", "main", { spec });
  const isComparedOnServer = ({ settings }) =>
    settings.annotations?.["argocd.argoproj.io/compare-options"] === "ServerSideDiff=true";
  const listed = widget({ parts: [{ name: "a" }] });

  it("is compared on the server where an unknown CRD may add to a list, unless a dry run could stop the app", async () => {
    const clientSide = { argocd: { syncPolicy: { syncOptions: ["ServerSideApply=false"] } } };
    const results = await Promise.all([
      written([listed]),
      written([widget({ names: ["a"] })]),
      written([listed], clientSide),
      written([listed, job("seed", { annotations: helmHook("post-install") })]),
    ]);
    expect(results.map(isComparedOnServer)).toEqual([true, false, false, false]);
  });

  it("gets the defaults in its lists from its app's CRD, which a second Application applies too", async () => {
    const crd = widgetCrd();
    const item = {
      type: "object",
      properties: { name: { type: "string" }, share: { type: "integer", default: 1 } },
    };
    const properties = { size: { type: "integer", default: 2 }, parts: { type: "array", items: item } };
    crd.spec.versions[0].schema.openAPIV3Schema = {
      type: "object",
      properties: { spec: { type: "object", properties } },
    };
    const result = await written([crd, listed]);
    expect(result.byName.main.spec).toEqual({ parts: [{ name: "a", share: 1 }] });
    expect(isComparedOnServer(result)).toBe(false);

    const { application, crds } = settingsIn(result.dist, "app.crds");
    expect([application, parse(result.dist[`crds/${crds[0]}`])]).toEqual(["app.crds", crd]);
    expect((await written([crd])).dist).not.toHaveProperty(["apps/test/one/mc01/app.crds.yaml"]);
  });
});

describe.skipIf(missing("helm"))("under helm delivery", () => {
  it("what a chart makes up is left alone, and what it derives from values is not", async () => {
    const template = `
{{- $ca := genCA "ca" 1 }}
apiVersion: v1
kind: Secret
metadata: {name: login}
data:
  password: {{ randAlphaNum 16 | b64enc }}
  htpasswd: {{ htpasswd "admin" .Release.Name | b64enc }}
  made: {{ now | toString | b64enc }}
  user: YWRtaW4=
stringData:
  ca.crt: {{ $ca.Cert | quote }}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.example.com}
spec: {group: example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, caBundle: {{ $ca.Cert | b64enc }}}
`;
    const [dist, again] = await Promise.all([1, 2].map(() => compiled(releaseFleet(template, {}, REGION))));
    const { ignoreDifferences, syncPolicy } = settingsIn(dist);
    expect(ignoreDifferences).toMatchObject([
      { kind: "Secret", jsonPointers: ["/data/password", "/stringData/ca.crt", "/data/ca.crt"] },
      { kind: "APIService", jsonPointers: ["/spec/caBundle"] },
    ]);
    expect(syncPolicy.syncOptions).toContain("RespectIgnoreDifferences=true");
    expect(again).toEqual(dist);
  });

  const maker = (events) => {
    const task = job("keys", { annotations: helmHook(events) });
    task.spec.template.spec.containers[0].args = ["--secret=gate-keys"];
    return task;
  };
  const reader = (name) => workload({ envFrom: [{ secretRef: { name } }] });
  it.each([
    [[maker("post-install")], ["runs the install hook Job app/keys again"]],
    [
      [maker("post-install,post-upgrade"), reader("gate-keys")],
      ["starts the hook Job app/keys only once the app's pods are ready"],
    ],
    [[maker("post-install,post-upgrade"), reader("gate")], []],
    [[maker("pre-install,pre-upgrade"), reader("gate-keys")], []],
    [[account("setup", helmHook("pre-install"))], []],
  ])("a hook that cannot work is refused: %#", async (objects, says) => {
    const problems = await problemsOf(releaseFleet(yamlOf(objects), {}, REGION));
    expect(problems.filter(({ severity }) => severity === "error").map(({ message }) => message)).toEqual(
      says.map((text) => expect.stringContaining(text)),
    );
  });
});
