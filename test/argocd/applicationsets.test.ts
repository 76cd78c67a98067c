import { beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { lint } from "../../src/commands/lint/lint.js";
import { folder } from "../support/files.js";
import { compiled, exampleConfig, refused } from "../support/project.js";
import { echo, fleetFiles, REPO } from "./support.js";

const PIN = "0123456789abcdef0123456789abcdef01234567";
const snapshot = (text, name) => expect(text).toMatchFileSnapshot(`snapshots/${name}.yaml`);
const below = (dist, prefix) =>
  Object.keys(dist)
    .filter((path) => path.startsWith(prefix))
    .sort();

const SET = "argocd/test/one/applicationset.yaml";
const ROOT = "argocd/test/one.root.yaml";
const region = (config, git) => compiled(fleetFiles({ "test/one": config }, git));
const management = (settings = {}) => ({ role: "management", ...settings });

/** Each generator's clusters, and where it reads their apps. */
function generatorsIn(text) {
  return parse(text).spec.generators.map(({ matrix }) => {
    const [{ clusters }, { git }] = matrix.generators;
    // The app list and the apps themselves must come from one commit.
    expect([git.repoURL, git.revision]).toEqual([clusters.values.repo, clusters.values.revision]);
    return {
      names: clusters.selector.matchExpressions[0].values,
      ...clusters.values,
      files: git.files[0].path,
    };
  });
}

describe("the example fleet", () => {
  let dist;
  beforeAll(async () => {
    dist = await compiled(exampleConfig("production", "ephemeral"));
  });

  test("has one strict ApplicationSet a region, which selects by all three labels and preserves resources", async () => {
    const path = "argocd/production/us-east-1/applicationset.yaml";
    await snapshot(dist[path], "applicationset");
    expect(below(dist, "argocd/production/us-east-1/")).toEqual([path]);
    const { metadata, spec } = parse(dist[path]);
    expect(metadata.namespace).toBe("argocd");
    expect(spec).toMatchObject({
      goTemplate: true,
      goTemplateOptions: ["missingkey=error"],
      syncPolicy: { preserveResourcesOnDeletion: true },
    });
    expect(spec.generators[0].matrix.generators[0].clusters.selector).toEqual({
      matchLabels: { environment: "production", region_deployment: "us-east-1" },
      matchExpressions: [{ key: "cluster_name", operator: "In", values: ["mc01", "mc02", "regional"] }],
    });
  });

  test("has a root that follows HEAD, lies outside the folder that it syncs, and has no finalizer", async () => {
    const text = dist["argocd/production/us-east-1.root.yaml"];
    await snapshot(text, "root");
    expect(parse(text).spec.source).toMatchObject({
      targetRevision: "HEAD",
      path: "dist/argocd/production/us-east-1",
    });
    expect(parse(text).metadata.finalizers).toBeUndefined();
  });

  test("points a rendered app at its manifests, with pruning and ten retries", async () => {
    const text = dist["apps/production/us-east-1/regional/hyperfleet-operator.yaml"];
    await snapshot(text, "app-rendered");
    const { app } = parse(text);
    expect(app).toMatchObject({ application: "hyperfleet-operator", namespace: "hyperfleet" });
    expect(below(dist, `${app.path}/`)).toContain(`${app.path}/40_statefulset_hyperfleet-operator.yaml`);
    expect(app.syncPolicy).toEqual({
      automated: { prune: true, selfHeal: true },
      syncOptions: ["ServerSideApply=true", "CreateNamespace=true"],
      retry: { limit: 10, refresh: true, backoff: { duration: "5s", factor: 2, maxDuration: "1m" } },
    });
  });

  test("gives a helm app its chart, its values, and what those leave to the cluster", async () => {
    const text = dist["apps/ephemeral/us-east-1/mc01/kube-applier.yaml"];
    await snapshot(text, "app-helm");
    const { path, values, helm, fromCluster } = parse(text).app;
    expect(helm).toEqual({ releaseName: "kube-applier" });
    expect(dist).toHaveProperty([`${path}/Chart.yaml`]);
    expect(fromCluster.annotations).toEqual(["aws_account_id", "rc_aws_account_id"]);
    expect(Object.keys(fromCluster.values.global)).toEqual(fromCluster.annotations);
    expect(dist[values]).not.toContain("aws_account_id");
    expect(below(dist, "clusters/ephemeral/")).toEqual([]);
  });

  test("has only manifests and guards in the folders that are synced", () => {
    const synced = [...below(dist, "clusters/"), ...below(dist, "argocd/")];
    for (const path of synced.filter((one) => !one.endsWith("/settings.jsonnet")))
      expect(Object.keys(parse(dist[path])), path).toEqual(
        expect.arrayContaining(["apiVersion", "kind", "metadata"]),
      );
  });

  test("passes the manifest rules, which cannot know the root's revision", () => {
    const { findings, notChecked } = lint({ base: folder(dist), paths: ["argocd"] });
    expect(findings.filter(({ rule }) => rule !== "revision-unpinned")).toEqual([]);
    expect(notChecked).toEqual([]);
  });
});

describe("revisions", () => {
  test("a pinned cluster gets a generator of its own in the same set", async () => {
    const clusters = { b: management(), canary: management({ git: { revision: "main" } }), a: management() };
    const dist = await region({ git: { revision: PIN }, clusters, apps: { app: echo() } });
    await snapshot(dist[SET], "applicationset-pinned");
    expect(generatorsIn(dist[SET])).toMatchObject([
      { names: ["a", "b"], revision: PIN },
      { names: ["canary"], revision: "main" },
    ]);
    expect(parse(dist[ROOT]).spec.source.targetRevision).toBe("HEAD");
  });

  test("nothing about an app is in the set or the root, where a pin would not hold it", async () => {
    const argocd = {
      delivery: "helm",
      topology: "hub",
      preserveResourcesOnDeletion: false,
      syncPolicy: { automated: null },
    };
    const [bare, full] = await Promise.all([region({}), region({ argocd, apps: { app: echo() } })]);
    expect([full[SET], full[ROOT]]).toEqual([bare[SET], bare[ROOT]]);
    expect(generatorsIn(bare[SET])).toHaveLength(1);
    expect(below(bare, "apps/")).toEqual([]);
  });

  test("a revision that looks like a number stays text", async () => {
    const files = {
      ...fleetFiles({ "test/one": {} }),
      "config/test/defaults.yaml": "git: {revision: 4821e07}",
    };
    expect(generatorsIn((await compiled(files))[SET])[0].revision).toBe("4821e07");
  });

  test("a region has one bootstrap revision", async () => {
    const lines =
      "clusters:\n  a: {role: management, git: {bootstrapRevision: next}}\n  b: {role: management}\napps: {echo: {}}\n";
    expect(await refused({ ...fleetFiles({}), "config/test/one.yaml": lines })).toMatchObject([
      {
        at: { file: "config/test/one.yaml", line: 2 },
        message: "git.bootstrapRevision is next for a and HEAD for b",
      },
    ]);
    const { source } = parse((await region({ git: { bootstrapRevision: "next" } }))[ROOT]).spec;
    expect(source.targetRevision).toBe("next");
  });

  test("the root takes the region's repository and project, not one cluster's", async () => {
    const mirror = "https://mirror.example.com/fleet.git";
    const clusters = {
      a: management({ git: { repo: mirror }, argocd: { project: "odd" } }),
      b: management(),
    };
    const dist = await region({ argocd: { project: "platform" }, clusters });
    expect(parse(dist[ROOT]).spec).toMatchObject({ project: "platform", source: { repoURL: REPO } });
    expect(generatorsIn(dist[SET]).map(({ repo }) => repo)).toEqual([mirror, REPO]);
  });
});

test.each([
  ["", "dist"],
  [".", "dist"],
  ["fleet", "fleet/dist"],
  ["./teams//fleet/", "teams/fleet/dist"],
])("git.path %j puts dist/ at %s", async (path, expected) => {
  const dist = await region({}, { repo: REPO, path });
  expect(generatorsIn(dist[SET])).toMatchObject([
    { dist: expected, files: `${expected}/apps/test/one/{{ .metadata.labels.cluster_name }}/*.yaml` },
  ]);
  expect(parse(dist[ROOT]).spec.source.path).toBe(`${expected}/argocd/test/one`);
});

test.each(["rendered", "helm"])(
  "a decommissioned %s app syncs a folder with no objects",
  async (delivery) => {
    const argocd = { delivery, syncPolicy: { automated: { prune: false } } };
    const dist = await region({ argocd, apps: { old: { chart: "no-longer-here", decommission: true } } });
    const text = dist["apps/test/one/mc01/old.yaml"];
    await snapshot(text, "app-decommissioned");
    const { path, syncPolicy } = parse(text).app;
    expect(below(dist, `${path}/`).sort()).toEqual([`${path}/empty.yaml`, `${path}/settings.jsonnet`]);
    expect(parse(dist[`${path}/empty.yaml`])).toEqual({ apiVersion: "v1", kind: "List", items: [] });
    expect(syncPolicy.automated).toMatchObject({ allowEmpty: true, prune: true });
    expect(syncPolicy.syncOptions).not.toContain("CreateNamespace=true");
    expect(below(dist, "values/")).toEqual([]);
  },
);

test("a chart that renders nothing has a folder too, and Argo CD will not empty it", async () => {
  const chart =
    'import { chart } from "fleetc";\nexport default chart({ description: "Nothing.", build() {} });';
  const dist = await compiled({
    ...fleetFiles({ "test/one": { apps: { none: {} } } }),
    "charts/none/chart.ts": chart,
  });
  const { path, syncPolicy } = parse(dist["apps/test/one/mc01/none.yaml"]).app;
  expect(below(dist, `${path}/`)).toContain(`${path}/empty.yaml`);
  expect(syncPolicy.automated).not.toHaveProperty("allowEmpty");
});

describe("names on a hub", () => {
  async function names(clusters) {
    const dist = await region({ argocd: { topology: "hub" }, clusters });
    return below(dist, "apps/").map((path) => parse(dist[path]).app.application);
  }
  const running = (...apps) => management({ apps: Object.fromEntries(apps.map((name) => [name, echo()])) });

  test("keep the app and the cluster apart", async () => {
    expect(await names({ prod: running("api-eu"), "eu-prod": running("api") })).toEqual([
      "api.test.one.eu-prod",
      "api-eu.test.one.prod",
    ]);
  });

  test("are shortened only from 64 characters, to distinct valid names that no other app changes", async () => {
    const apps = [49, 50, 51, 52, 53].map((length) => "a".repeat(length));
    const all = await names({ mc01: running(...apps), mc02: running(...apps) });
    expect(all[0]).toBe(`${apps[0]}.test.one.mc01`);
    expect(all[0]).toHaveLength(63);
    expect(new Set(all).size).toBe(10);
    for (const name of all) expect(name).toMatch(/^(?=.{1,63}$)[a-z0-9]+(?:[.-][a-z0-9]+)*$/);
    expect(await names({ mc01: running(apps[1]) })).toEqual([all[1]]);
  });
});
