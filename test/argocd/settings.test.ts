import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { compiled, refused } from "../support/project.js";
import { echo, fleetFiles } from "./support.js";

/** The file of an app with these `argocd` settings, below those of its environment and its region. */
async function appFile({ environment = {}, region = {}, app = {} }) {
  const dist = await compiled({
    ...fleetFiles({ "test/one": { argocd: region, apps: { app: echo({}, { argocd: app }) } } }),
    "config/test/defaults.yaml": { argocd: environment },
  });
  return dist["apps/test/one/mc01/app.yaml"];
}
const settingsOf = async (layers) => parse(await appFile(layers)).app;
const automated = (value) => ({ syncPolicy: { automated: value } });

test("settings merge from the layers, and the app's come last", async () => {
  const replicas = { group: "apps", kind: "Deployment", jsonPointers: ["/spec/replicas"] };
  const text = await appFile({
    environment: {
      project: "fleet",
      syncPolicy: { retry: { limit: 5 } },
      ignoreDifferences: [{ kind: "Secret" }],
    },
    region: { syncPolicy: { retry: { backoff: { duration: "30" } } }, preserveResourcesOnDeletion: false },
    app: {
      project: "${fleet.environment}-apps",
      ...automated({ selfHeal: false }),
      ignoreDifferences: [replicas],
    },
  });
  await expect(text).toMatchFileSnapshot("snapshots/app-settings.yaml");
  expect(parse(text).app).toMatchObject({
    project: "test-apps",
    finalizers: ["resources-finalizer.argocd.argoproj.io"],
    ignoreDifferences: [replicas],
    syncPolicy: {
      automated: { prune: true, selfHeal: false },
      retry: { limit: 5, refresh: true, backoff: { duration: "30", factor: 2 } },
    },
  });
});

test("an app can keep its resources where the others do not", async () => {
  const layers = {
    region: { preserveResourcesOnDeletion: false },
    app: { preserveResourcesOnDeletion: true },
  };
  expect(await settingsOf(layers)).not.toHaveProperty("finalizers");
});

test.each([
  [["Prune=confirm"], ["ServerSideApply=true", "CreateNamespace=true", "Prune=confirm"]],
  [["ServerSideApply=false"], ["CreateNamespace=true", "ServerSideApply=false"]],
])("the sync options %j keep each default that they do not name", async (syncOptions, expected) => {
  expect((await settingsOf({ region: { syncPolicy: { syncOptions } } })).syncPolicy.syncOptions).toEqual(
    expected,
  );
});

describe("automated sync", () => {
  test.each([
    { environment: automated(null) },
    { region: automated({ enabled: false }) },
    { app: automated(null) },
    { environment: automated({ prune: false }), region: automated(null) },
    { region: automated({ enabled: false }), app: automated({ prune: false }) },
  ])("is off with %j", async (layers) => {
    expect((await settingsOf(layers)).syncPolicy).not.toHaveProperty("automated");
  });

  test.each([
    { environment: automated(null), region: automated({}) },
    { region: automated(null), app: automated({ enabled: true }) },
    { environment: automated({ enabled: false }), region: { syncPolicy: null } },
  ])("is on with %j", async (layers) => {
    expect((await settingsOf(layers)).syncPolicy.automated).toEqual({ prune: true, selfHeal: true });
  });
});

test.each([
  ["argocd: {syncPolicy: {automated: {selfheal: true}}}", 'Did you mean "selfHeal"?'],
  ["argocd: {syncPolicy: {syncOptions: [ServerSideApply]}}", "an option such as"],
  ["argocd: {syncPolicy: {retry: {backoff: {duration: soon}}}}", "a duration such as"],
  ["argocd: {ignoreDifferences: [{kind: Service, jsonPointers: [spec.ports]}]}", "a JSON pointer"],
  ["argocd: {ignoreDifferences: [{jsonPointers: [/spec]}]}", "kind is required"],
  ["argocd: {project: My Project}", "the name of an AppProject"],
  ["apps: {app: {argocd: {topology: hub}}}", "topology"],
  [
    "git: {bootstrapRevision: 'v-${fleet.aws.accountId}'}",
    "git.bootstrapRevision uses a value that comes from the cluster",
  ],
  [
    "apps: {app: {argocd: {ignoreDifferences: [{kind: Secret, name: '${fleet.aws.accountId}'}]}}}",
    "apps.app.argocd.ignoreDifferences uses a value that comes from the cluster",
  ],
])("%s is refused at its line", async (line, expected) => {
  const file = "config/test/defaults.yaml";
  const problems = await refused({
    ...fleetFiles({ "test/one": { apps: { app: echo() } } }),
    [file]: `aws: {accountId: {fromCluster: account}}\n${line}\n`,
  });
  expect(problems).toMatchObject([{ at: { file, line: 2 } }]);
  expect(`${problems[0].message} ${problems[0].remedy}`).toContain(expected);
});

test("labels and annotations are text, and an app's merge over its cluster's", async () => {
  const settings = await settingsOf({
    environment: { labels: { team: "a", tier: 1 }, annotations: { note: "{{ .x }} ${fleet.region}" } },
    app: { labels: { team: null, paged: true } },
  });
  expect([settings.labels, settings.annotations]).toEqual([
    { tier: "1", paged: "true" },
    { note: "{{ .x }} one" },
  ]);
});

test("argocd.namespace holds the set and the root, and is the same for a region", async () => {
  const argocd = { namespace: "gitops" };
  const dist = await compiled(fleetFiles({ "test/one": { argocd, apps: { app: echo() } } }));
  expect(parse(dist["argocd/test/one/applicationset.yaml"]).metadata.namespace).toBe("gitops");
  expect(parse(dist["argocd/test/one.root.yaml"])).toMatchObject({
    metadata: argocd,
    spec: { destination: argocd },
  });
  const [problem] = await refused(
    fleetFiles({ "test/one": { apps: { app: echo() }, clusters: { a: { argocd }, b: {} } } }),
  );
  expect(problem.message).toBe("argocd.namespace is gitops for a and argocd for b");
});
