import { expect, test, vi } from "vitest";
import { HOOK, job, plainFleet, releaseFleet, WAVE } from "../argocd/support.js";
import { crdFleet, SELF_APPLIED } from "../sources/crd-charts.js";
import { missing, PATH } from "../support/programs.js";
import { problemsOf } from "../support/project.js";
import {
  casesFor,
  configMap,
  CONTAINER,
  deployment,
  object,
  POD,
  template,
  widget,
  widgetCrd,
} from "./support.js";

const { accepts, warns } = casesFor("sync-order");

const PRE_SYNC = { [HOOK]: "PreSync" };
const account = (annotations = {}) => object("v1", "ServiceAccount", { metadata: { annotations } });
const seed = (annotations) => job("seed", { annotations, pod: { serviceAccountName: "agent" } });
const early = (fields) => deployment({ metadata: { annotations: { [WAVE]: "-1" } }, ...fields });
const ACCOUNT = `${POD}.serviceAccountName`;

warns("a PreSync hook's account", [seed(PRE_SYNC), account()], ACCOUNT, { says: "only in the Sync phase" });
warns("a Helm hook's account", [seed({ "helm.sh/hook": "pre-install" }), account()], ACCOUNT);
warns("a later hook", [seed(PRE_SYNC), account({ ...PRE_SYNC, [WAVE]: "1" })], ACCOUNT, {
  says: 'sync-wave: "0"',
});
warns("a PostSync hook", [seed({}), account({ [HOOK]: "PostSync" })], ACCOUNT);
warns(
  "an early wave's ConfigMap, once",
  [
    early({ envFrom: [{ configMapRef: { name: "agent" } }, { configMapRef: { name: "agent" } }] }),
    configMap(),
  ],
  `${CONTAINER}.envFrom[0].configMapRef.name`,
);
warns(
  "a claim",
  [
    early({ pod: { volumes: [{ name: "a", persistentVolumeClaim: { claimName: "agent" } }] } }),
    object("v1", "PersistentVolumeClaim"),
  ],
  `${POD}.volumes[0].persistentVolumeClaim.claimName`,
);
warns(
  "the Secret of an ExternalSecret",
  [
    early({ envFrom: [{ secretRef: { name: "login" } }] }),
    object("external-secrets.io/v1", "ExternalSecret", { spec: { target: { name: "login" } } }),
  ],
  `${CONTAINER}.envFrom[0].secretRef.name`,
  { says: "ExternalSecret agents/agent" },
);
accepts("the same wave", [seed(PRE_SYNC), account(PRE_SYNC)]);
accepts("an earlier phase with a later wave", [seed({}), account({ ...PRE_SYNC, [WAVE]: "9" })]);
accepts("a hook after the sync", [seed({ [HOOK]: "PostSync" }), account({ [WAVE]: "9" })]);
accepts("a hook that no sync runs", [seed({ "helm.sh/hook": "test", [WAVE]: "-1" }), account()]);
accepts("an account from elsewhere", [seed(PRE_SYNC)]);
accepts("an optional ConfigMap", [
  early({ envFrom: [{ configMapRef: { name: "agent", optional: true } }] }),
  configMap(),
]);
accepts("no replicas", [early({ spec: { replicas: 0 }, pod: { serviceAccountName: "agent" } }), account()]);
accepts("a CronJob", [
  object("batch/v1", "CronJob", {
    metadata: { annotations: { [WAVE]: "-1" } },
    spec: { jobTemplate: { spec: { template: template({ pod: { serviceAccountName: "agent" } }) } } },
  }),
  account(),
]);
accepts("a hook before its CRD, which Argo CD moves", [widget({}, { annotations: PRE_SYNC }), widgetCrd()]);
accepts("an upgrade hook of a chart for plain Helm", [seed({ "helm.sh/hook": "pre-upgrade" }), account()]);

test.skipIf(missing("helm"))(
  "an app's upgrade hook counts under helm delivery, and is an error",
  async () => {
    vi.stubEnv("PATH", PATH);
    const objects = [seed({ "helm.sh/hook": "pre-upgrade" }), account()];
    expect(await problemsOf(releaseFleet(objects, { namespace: "agents" }))).toMatchObject([
      { rule: "sync-order", severity: "error", remedy: expect.stringContaining("argocd.delivery: rendered") },
    ]);
    expect(await problemsOf(plainFleet({ agents: objects }))).toEqual([]);
  },
);

test("another app's objects do not count", async () => {
  const apps = { agents: [seed({ "helm.sh/hook": "pre-upgrade" })], other: [account()] };
  expect(await problemsOf(plainFleet(apps, { other: { namespace: "agents" } }))).toEqual([]);
});

test("a custom resource must not come before the workload that applies its CRD", async () => {
  const messages = async (annotations) => {
    const objects = [
      deployment({ metadata: { namespace: "a" }, pod: { serviceAccountName: "a" } }),
      widget({}, { annotations }),
    ];
    const code = SELF_APPLIED + objects.map((one) => `f.manifest(chart, ${JSON.stringify(one)});`).join("");
    return (await problemsOf(crdFleet({ a: [code] }))).map(({ message }) => message);
  };
  expect(await messages(PRE_SYNC)).toEqual([
    "Widget agents/agent: it is applied before Deployment a/agent, which applies its CRD",
  ]);
  expect(await messages({})).toEqual([]);
});
