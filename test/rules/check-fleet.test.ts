import { beforeAll, describe, expect, test } from "vitest";
import { compile } from "../../src/compile/compile.js";
import { checkFleet } from "../../src/rules/check-fleet.js";
import { ROOT } from "../support/programs.js";
import { exampleConfig, problemsOf, project } from "../support/project.js";
import { configMap, deployment, object, widget, widgetCrd, yamlOf } from "./support.js";

const DEFAULTS = "config/defaults.yaml";
const EXAMPLE = exampleConfig("integration", "production");
const PRODUCTION = ["production/eu-west-1/mc01", "production/us-east-1/mc01", "production/us-east-1/mc02"];

const lineOf = (text, part) => text.split("\n").findIndex((line) => line.includes(part)) + 1;
const edited = (from, to) => ({ ...EXAMPLE, [DEFAULTS]: EXAMPLE[DEFAULTS].replace(from, to) });

test("the example fleet has no finding, and asks for no exception", async () => {
  const { fleet, warnings } = await compile(ROOT);
  expect(warnings).toEqual([]);
  expect(
    fleet.apps.filter(({ settings, cluster }) => settings.suppress ?? cluster.settings.policy.rules),
  ).toEqual([]);
  expect(JSON.stringify(fleet.apps.map(({ objects }) => objects))).not.toContain("suppress.fleetc.dev");
});

describe("image policy", () => {
  test("a personal repository in shared defaults fails, once, each environment that does not allow it", async () => {
    const files = {
      ...edited("hyperfleet/kube-applier-aws", "someone/kube-applier-aws"),
      "config/integration/defaults.yaml": { policy: { images: { allow: ["registry.example.com"] } } },
      "config/production/defaults.yaml": {
        apps: { "kube-applier": { values: { kubeApplier: { image: { tag: "v2" } } } } },
      },
    };
    const at = { file: DEFAULTS, line: lineOf(files[DEFAULTS], "someone/") };
    expect(await problemsOf(files)).toMatchObject([
      { rule: "image-not-allowed", severity: "error", at, clusters: PRODUCTION },
    ]);
  });

  test("a digest is required unless a layer says otherwise", async () => {
    const files = {
      ...edited(/ +digest: sha256:1+\n/, ""),
      "config/integration/defaults.yaml": { policy: { images: { requireDigest: false } } },
    };
    expect(await problemsOf(files)).toMatchObject([{ rule: "image-unpinned", clusters: PRODUCTION }]);
  });

  test("a chart's source value satisfies requireSource", async () => {
    const files = edited(/^ {2}images:\n/m, "  images:\n    requireSource: true\n");
    files[DEFAULTS] = files[DEFAULTS].replace(
      /( +)tag: v1.4.0\n/,
      "$&$1source: {commit: 0f1e2d3c4b5a69788796a5b4c3d2e1f00f1e2d3c}\n",
    );
    const problems = await problemsOf(files);
    expect(problems.map(({ rule, message }) => `${rule} ${message.split(":")[0]}`).sort()).toEqual([
      "image-not-allowed Deployment hyperfleet/hyperfleet-db-compactor",
      "image-not-allowed StatefulSet hyperfleet/hyperfleet-operator",
    ]);
  });
});

describe("a finding from a value", () => {
  const LAYER = "config/integration/defaults.yaml";
  const faulty =
    "apps:\n  kube-applier:\n    values:\n      kubeApplier:\n        config:\n          leaderElectionId: undefined\n";
  const suppressing = (entry) =>
    edited("  kube-applier:\n", `  kube-applier:\n    suppress:\n      ${entry}\n`);

  test("points at the line that set it", async () => {
    expect(await problemsOf({ ...EXAMPLE, [LAYER]: faulty })).toMatchObject([
      {
        rule: "placeholder-value",
        at: { file: LAYER, line: 6, column: 11 },
        clusters: ["integration/us-east-1/mc01"],
      },
    ]);
  });

  test("follows policy.rules, where off needs no quotes", async () => {
    const under = (level) =>
      problemsOf({ ...EXAMPLE, [LAYER]: `${faulty}policy: {rules: {placeholder-value: ${level}}}\n` });
    expect(await under("warning")).toMatchObject([{ severity: "warning" }]);
    expect(await under("off")).toEqual([]);
  });

  test("is hidden by a suppression, which is in use if one cluster needs it", async () => {
    expect(
      await problemsOf({ ...suppressing("placeholder-value: The id is that word."), [LAYER]: faulty }),
    ).toEqual([]);
  });

  test("leaves its suppression in use for a run on another part of the fleet", async () => {
    const files = { ...suppressing("placeholder-value: The id is that word."), [LAYER]: faulty };
    expect(await problemsOf(files, { only: [["production"]] })).toEqual([]);
  });

  test.each([
    ["placeholder-value: No longer so.", "suppression-unused", "warning"],
    ["placeholder: Why.", "suppression-invalid", "error"],
  ])("%s is reported once, at its line", async (entry, rule, severity) => {
    const files = suppressing(entry);
    expect(await problemsOf(files)).toMatchObject([
      { rule, severity, at: { file: DEFAULTS, line: lineOf(files[DEFAULTS], entry) } },
    ]);
  });

  test("a misspelled id in policy.rules is an error", async () => {
    expect(
      await problemsOf({ ...EXAMPLE, [LAYER]: "policy:\n  rules:\n    shema: warning\n" }),
    ).toMatchObject([{ severity: "error", at: { file: LAYER, line: 3 }, remedy: 'Did you mean "schema"?' }]);
  });
});

test("kubernetes.crds names a path that must exist", async () => {
  const files = {
    ...EXAMPLE,
    "config/integration/defaults.yaml": "kubernetes:\n  crds:\n    - missing.yaml\n",
  };
  expect(await problemsOf(files)).toMatchObject([
    { message: "kubernetes.crds: missing.yaml does not exist", at: { line: 3 } },
  ]);
});

test("the Argo CD objects are checked too, and may follow the fleet's own branch", async () => {
  const { fleet } = await compile(project(exampleConfig("integration")));
  const [set, root] = fleet.delivery.objects;
  const lax = { ...set, object: { ...set.object, spec: { ...set.object.spec, goTemplateOptions: [] } } };
  expect(
    checkFleet({ ...fleet, delivery: { ...fleet.delivery, objects: [lax, root] } }).problems,
  ).toMatchObject([{ rule: "applicationset-lax", clusters: fleet.clusters.map(({ id }) => id) }]);
});

describe("an app's objects", () => {
  let fleet, app;
  beforeAll(async () => {
    const settings = { kubernetes: { crds: ["crds"] }, policy: { images: { allow: null } } };
    const files = {
      ...exampleConfig("integration"),
      "config/integration/defaults.yaml": settings,
      "crds/widget.yaml": yamlOf(widgetCrd()),
    };
    ({ fleet } = await compile(project(files)));
    app = fleet.apps.find(({ name }) => name === "kube-applier");
  });
  const check = (change) =>
    checkFleet({ ...fleet, apps: [...fleet.apps, { ...app, name: "extra", objects: [], ...change }] })
      .problems;
  const verdicts = (change) =>
    check(change)
      .map(({ severity, rule }) => `${severity} ${rule}`)
      .sort();

  test("from a third party get nothing for standards, and errors for mistakes", () => {
    const objects = [
      deployment({
        image: "nginx",
        securityContext: undefined,
        volumeMounts: [{ name: "a", mountPath: "/a" }],
      }),
    ];
    expect(verdicts({ objects })).toEqual([
      "error container-not-hardened",
      "error image-unpinned",
      "error volume-missing",
    ]);
    expect(verdicts({ objects, source: { ...app.source, kind: "helm" } })).toEqual(["error volume-missing"]);
  });

  test("are in its namespace unless they name one, and meet those of other apps", () => {
    const objects = [
      object("v1", "ServiceAccount", { metadata: { name: "kube-applier", namespace: undefined } }),
    ];
    expect(check({ objects })).toMatchObject([
      { rule: "duplicate-object", message: expect.stringContaining("in app kube-applier"), at: app.at },
    ]);
    expect(check({ objects, namespace: "other" })).toEqual([]);
  });

  test("are checked against kubernetes.crds, or the CRD that the chart declares", () => {
    const objects = [widget({ size: 1 })];
    const definition = widgetCrd({ properties: { size: { type: "integer" } } });
    expect(verdicts({ objects })).toEqual(["error schema"]);
    expect(verdicts({ objects, crds: [{ mode: "external", definition }] })).toEqual([]);
  });

  test("with another app's CRD in another version get one finding", () => {
    const withCrd = (name, spec) => ({ ...app, name, objects: [widgetCrd(spec)] });
    const apps = [withCrd("a", {}), withCrd("b", { required: ["size"] })];
    expect(checkFleet({ ...fleet, apps, stacks: [] }).problems).toMatchObject([{ rule: "crd-conflict" }]);
  });

  test("are not faulted for the form of a value that is known later", () => {
    const objects = [configMap({ role: "arn:aws:iam::from-cluster-0f1e2d3c:role/agent" })];
    expect(verdicts({ objects, delivery: "helm" })).toEqual([]);
    expect(verdicts({ objects })).toEqual(["error arn-invalid"]);
  });

  test("may hold a secret that Helm generates on the cluster, but not one from the values", () => {
    const token = `ghp_${"a".repeat(36)}`;
    const chart = {
      objects: [configMap({ token })],
      source: { ...app.source, kind: "helm", rules: undefined },
    };
    expect(verdicts(chart)).toEqual(["error secret-material"]);
    expect(verdicts({ ...chart, delivery: "helm" })).toEqual([]);
    expect(verdicts({ ...chart, delivery: "helm", values: { token } })).toEqual(["error secret-material"]);
  });

  test("for a hosted cluster are checked apart, in the order of their file names", () => {
    const binding = app.objects.find(({ kind }) => kind === "ClusterRoleBinding");
    const gate = object("config.openshift.io/v1", "FeatureGate", { spec: {} });
    const bundle = (name) => ({
      bootstrap: new Map([
        ["manifests/50_binding.yaml", binding],
        [`manifests/${name}`, gate],
      ]),
    });
    expect(verdicts(bundle("99_gate.yaml"))).toEqual([]);
    expect(verdicts(bundle("00_gate.yaml"))).toEqual(["error bootstrap-order"]);
  });
});
