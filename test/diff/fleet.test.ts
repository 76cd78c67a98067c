// The diff of what the compiler really prints.
import { describe, expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { largeFleet } from "../../bench/fleet.js";
import { missing } from "../support/programs.js";
import { compiled, exampleConfig } from "../support/project.js";
import { diffOf, fields, ids } from "./support.js";

/** Config files with one of them changed. */
function changed(files, name, edit) {
  const data = parse(files[`config/${name}`]);
  edit(data);
  return { ...files, [`config/${name}`]: stringify(data) };
}
const withApp = (files, edit) =>
  changed(files, "defaults.yaml", ({ apps }) => edit(apps["kube-applier"], apps));
const bumped = (files) => withApp(files, ({ values }) => (values.kubeApplier.image.tag = "v1.5.0"));
const diffConfigs = async (before, after) => diffOf(await compiled(before), await compiled(after));

it("shows an image bump over 1,000 clusters in 30 lines, and names the cluster that overrides it", async () => {
  const fleet = changed(largeFleet(25, 40), "production/us-east-7.yaml", ({ clusters }) => {
    clusters.mc13.apps = { "kube-applier": { values: { kubeApplier: { image: { tag: "v1.3.0" } } } } };
  });
  const { text, changes } = await diffConfigs(fleet, bumped(fleet));
  expect(text.split("\n").length).toBeLessThanOrEqual(30);
  expect(text).toContain("kube-applier on 999 of 1000 clusters, all but production/us-east-7/mc13");
  expect(changes).toMatchObject([{ after: expect.stringContaining(":v1.5.0@"), outOf: 1000 }]);
});

it("joins changes that differ by each cluster's accounts, in manifests and in stacks", async () => {
  const before = changed(exampleConfig("production"), "production/defaults.yaml", ({ apps }) => {
    apps["hyperfleet-operator"].values.replicaCount = 2;
  });
  const after = changed(before, "production/defaults.yaml", ({ aws }) => (aws.messaging = "streams"));
  const { text, risks } = await diffConfigs(before, after);
  expect(text).toContain("amazonaws.com/${fleet.aws.accountId}/${fleet.cluster}-specs-notifications");
  expect(text).toMatch(
    /aws_iam_role_policy.kube_applier now allows dynamodb:DescribeStream.*\n +on all 3 in production/,
  );
  expect(new Set(ids(risks))).toEqual(new Set(["iam-widened", "image-variant"]));
});

describe.each(["integration", "ephemeral"])("removing an app in %s", (environment) => {
  const running = exampleConfig(environment);
  const emptied = withApp(running, (app) => (app.decommission = true));
  const gone = withApp(running, (app) => (app.enabled = false));
  const inCluster = ({ risks }) =>
    risks.filter(({ area }) => area !== "cloud").map(({ id, object }) => `${id} ${object}`);

  it("orphans it in one step, which deletes no Namespace", async () => {
    expect(inCluster(await diffConfigs(running, gone))).toEqual(["orphaned Application kube-applier"]);
  });

  it.skipIf(missing("helm"))("deletes its objects with decommission, after which it may go", async () => {
    const found = await diffConfigs(running, emptied);
    // Only helm delivery cannot keep the Namespace.
    const isKept = environment === "integration";
    const namespace = isKept ? [] : ["removed Namespace kube-applier"];
    expect(inCluster(found)).toEqual([...namespace, "removed Application kube-applier"]);
    expect(ids(found.warnings)).toEqual(isKept ? ["kept"] : []);
    expect(inCluster(await diffConfigs(emptied, gone))).toEqual([]);
  });
});

it.skipIf(missing("helm")).each(["integration", "ephemeral"])(
  "reports a change of messaging in %s, also with no stacks",
  async (environment) => {
    const before = changed(
      exampleConfig(environment),
      "defaults.yaml",
      (config) => (config.terraform = { enabled: false }),
    );
    const after = changed(bumped(before), "defaults.yaml", (config) => (config.aws = { messaging: "poll" }));
    const { risks } = await diffConfigs(before, after);
    expect(risks.map(({ id, object, message }) => `${id} ${object} ${message}`).sort()).toEqual([
      "image-variant Deployment kube-applier/kube-applier changes aws.messaging from streams to poll: check that its new image is a build for poll",
      "image-variant StatefulSet hyperfleet/hyperfleet-operator changes aws.messaging from streams to poll: its image must be a build for poll, and has not changed",
    ]);
  },
);

it("sees that a hub renames every Application", async () => {
  const before = exampleConfig("integration");
  const after = changed(before, "defaults.yaml", (config) => (config.argocd = { topology: "hub" }));
  const { risks } = await diffConfigs(before, after);
  expect(risks.map(({ message }) => message)).toContainEqual(
    expect.stringContaining("is renamed from kube-applier to kube-applier.integration.us-east-1.mc01"),
  );
});

it("reports a feature set that is left once, though a ConfigMap embeds it too", async () => {
  const before = exampleConfig("hosted");
  const after = changed(before, "hosted/us-east-1.yaml", ({ clusters }) => {
    clusters.mc01.apps["hcp-demo"].values.featureGate.featureSet = "OKD";
  });
  const { risks, restarts, changes } = await diffConfigs(before, after);
  expect(risks).toMatchObject([{ id: "feature-set", area: "bootstrap", object: "FeatureGate cluster" }]);
  expect(restarts).toMatchObject([{ object: "Deployment clusters-demo/kube-apiserver" }]);
  expect(fields(changes)).toContain('data["99_feature-gate.yaml"].spec.featureSet');
});

describe.skipIf(missing("helm"))("Helm delivery", () => {
  const config = exampleConfig("ephemeral", "integration");

  it("shows the same objects as rendered delivery does, and the values as a note", async () => {
    const found = await diffConfigs(config, bumped(config));
    const both = ["ephemeral/us-east-1/mc01", "integration/us-east-1/mc01"];
    expect(found).toMatchObject({
      warnings: [],
      restarts: [{ targets: both }],
      changes: [
        { area: "manifests", field: expect.stringMatching(/\.image$/), targets: both, outOf: 2 },
        { area: "values", field: "kubeApplier.image.tag", helmInput: true, targets: [both[0]], outOf: 1 },
      ],
    });
    expect(found.text).toContain("\n    Helm's input: values kubeApplier.image.tag\n");
    expect(found.text).toContain("1 change on 2 clusters");
  });

  it("finds the risks of a changed chart on the clusters that install it", async () => {
    const before = await compiled(config);
    const path = "helm/kube-applier/templates/clusterrole.yaml";
    const { risks, changes } = await diffOf(before, {
      ...before,
      [path]: before[path].replace("[events]", "[secrets]"),
    });
    const targets = ["ephemeral/us-east-1/mc01"];
    expect(changes).toMatchObject([
      { area: "manifests", object: "ClusterRole kube-applier", before: "events", targets },
      { area: "manifests", object: "ClusterRole kube-applier", after: "secrets", targets },
      { area: "chart", object: "chart file templates/clusterrole.yaml", targets },
    ]);
    expect(risks).toEqual([]);
    const selector = "helm/kube-applier/templates/deployment.yaml";
    const after = {
      ...before,
      [selector]: before[selector].replace("matchLabels:\n", "matchLabels:\n      a: b\n"),
    };
    expect((await diffOf(before, after)).risks).toMatchObject([{ id: "immutable-field", targets }]);
  });

  it("finds that a switch of delivery removes and restarts nothing", async () => {
    const before = exampleConfig("integration");
    const after = changed(before, "defaults.yaml", (fleet) => (fleet.argocd = { delivery: "helm" }));
    const found = await diffConfigs(before, after);
    expect(found).toMatchObject({ risks: [], restarts: [], warnings: [] });
    // Only what fleetc writes into an object for Argo CD's sake is missing under helm delivery.
    const inObjects = found.changes.filter(({ area }) => area !== "argocd").map(({ field }) => field);
    expect(
      inObjects.filter((field) => !/^(?:metadata\.annotations|spec\.updateStrategy)/.test(field)),
    ).toEqual([]);
  });

  it("checks a large fleet whose releases differ only by their own names", async () => {
    const fleet = changed(largeFleet(3, 50), "defaults.yaml", (all) => (all.argocd = { delivery: "helm" }));
    const { text, warnings } = await diffConfigs(fleet, bumped(fleet));
    expect(warnings).toEqual([]);
    expect(text).toContain("Deployment kube-applier/kube-applier on all 150 in production");
    expect(text).toMatch(
      /kube-applier on all 150 in production\n.*Helm's input.*\n.*Deployment.*\n.*\.image\n/,
    );
  });
});

it("names a chart that changes when no cluster installs it", async () => {
  const before = await compiled(exampleConfig("integration"));
  const path = "helm/kube-applier/Chart.yaml";
  const { text, changes } = await diffOf(before, { ...before, [path]: `${before[path]}home: x\n` });
  expect(text).toContain("Helm charts\n    ~ kube-applier\n");
  expect(changes).toMatchObject([{ area: "chart", app: "kube-applier", field: "home", targets: [] }]);
});
