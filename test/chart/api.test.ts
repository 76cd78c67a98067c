import { describe, expect, it } from "vitest";
import { renderChart } from "../../src/testing.js";
import { compiled, project } from "../support/project.js";

const SCHEMA = JSON.stringify({
  type: "object",
  properties: {
    on: { type: "boolean", default: false },
    name: { type: "string", default: "cfg" },
    replicas: { type: "integer", default: 2 },
    labels: { $ref: "fleetc#/definitions/stringMap", default: { team: "a" } },
    ports: { type: "array", items: { type: "integer" } },
  },
});

/** A project with one chart, whose body starts on line 6. */
function chartFiles(body, define = "chart") {
  const source = `import * as cdk8s from "cdk8s";
import * as kplus from "cdk8s-plus-28";
import * as f from "fleetc";
const configMap = (chart, data, metadata = {}) => f.manifest(chart, { apiVersion: "v1", kind: "ConfigMap", metadata, data });
export default f.${define}({ description: "A test.", build(chart, values, fleet) {
${body}
} });`;
  return { "charts/sample/chart.ts": source, "charts/sample/values.schema.json": SCHEMA };
}

const render = (body, options = {}) =>
  renderChart("sample", { project: project(chartFiles(body)), ...options });

const FLEET = {
  "config/defaults.yaml": { git: { repo: "https://git.example.com/fleet.git" }, apps: { sample: {} } },
  "config/dev/local.yaml": {
    clusters: {
      a: { role: "regional" },
      b: { role: "management", apps: { sample: { values: { on: true } } } },
    },
  },
};
const manifestsOf = (files, cluster = "a") =>
  Object.keys(files)
    .flatMap((path) => path.match(`^clusters/dev/local/${cluster}/sample/(.*[.]yaml)$`)?.[1] ?? [])
    .sort();

it.each([
  ['throw new Error("no luck");', /the chart sample failed: no luck/],
  ["const = 1;", /the chart sample failed/],
])("code that fails is an error at its line: %s", async (body, message) => {
  const refusal = await render(body).catch((thrown) => thrown);
  expect(refusal.message).toMatch(message);
  expect(refusal.problems[0].at).toMatchObject({ file: "charts/sample/chart.ts", line: 6 });
});

describe("cdk8s-plus", () => {
  const workload = (props = "") => `
    const account = f.create(chart, kplus.ServiceAccount, {});
    const pods = f.create(chart, kplus.Deployment, { replicas: values.replicas, serviceAccount: account, ${props} });
    pods.addContainer({ image: "example.com/app:1", portNumber: 80 });
    pods.exposeViaService();
    f.create(chart, kplus.ClusterRole, {}).bind(account);`;

  it("adds none of its own defaults, hashes or namespaces", async () => {
    const { yaml, get } = await render(workload(), { name: "web", values: { replicas: 5 } });
    expect(yaml).not.toMatch(/automount|imagePullPolicy|cpu|memory|cdk8s|-c8/);
    expect(get("Deployment", "web").spec).toMatchObject({
      replicas: 5,
      selector: { matchLabels: { "fleetc.dev/workload": "web" } },
    });
    expect(get("Service").spec.selector).toEqual(get("Deployment").spec.template.metadata.labels);
    expect(get("ClusterRole").metadata).toEqual({ name: "web" });
    expect(get("ClusterRoleBinding").subjects).toMatchObject([{ name: "web", namespace: "web" }]);
  });

  it("keeps a default that is asked for", async () => {
    const asked =
      'automountServiceAccountToken: false, containers: [{ name: "a", image: "a:1", imagePullPolicy: kplus.ImagePullPolicy.ALWAYS }]';
    const pod = (await render(workload(asked))).get("Deployment").spec.template.spec;
    expect(pod.automountServiceAccountToken).toBe(false);
    expect(pod.containers.map((container) => container.imagePullPolicy)).toEqual(["Always", undefined]);
  });

  it("gives the same output when a construct is moved", async () => {
    const [before, after] = [
      `new kplus.ConfigMap(chart, "a"); ${workload()}`,
      `${workload()} new kplus.ConfigMap(chart, "a");`,
    ];
    expect((await render(before)).yaml).toBe((await render(after)).yaml);
  });
});

describe("files", () => {
  it("are two for one name in two namespaces", async () => {
    const body =
      'configMap(chart, {}, { name: "cfg" }); configMap(chart, {}, { name: "cfg", namespace: "other" });';
    expect(manifestsOf(await compiled({ ...FLEET, ...chartFiles(body) }))).toEqual([
      "30_configmap_cfg.yaml",
      "30_configmap_cfg_other.yaml",
    ]);
  });

  it("sort in apply order, and stay inside their folder whatever an object is named", async () => {
    const role = (name) =>
      `f.manifest(chart, { apiVersion: "rbac.authorization.k8s.io/v1", kind: "ClusterRole", metadata: { name: "${name}" } });`;
    const body = `f.manifest(chart, { apiVersion: "example.com/v1", kind: "Thing" }, { clusterScoped: true });
      configMap(chart, {}); ${role("a:b")} ${role("A:b")} ${role("a-b")} f.namespace(chart);`;
    const files = await compiled({ ...FLEET, ...chartFiles(body) });
    expect(manifestsOf(files).map((name) => name.replace(/~\w+/, "~"))).toEqual([
      "00_namespace_sample.yaml",
      "20_clusterrole_a-b.yaml",
      "20_clusterrole_a-b~.yaml",
      "20_clusterrole_a-b~.yaml",
      "30_configmap_sample.yaml",
      "50_thing.example.com_sample.yaml",
    ]);
    expect(files["clusters/dev/local/a/sample/50_thing.example.com_sample.yaml"]).not.toContain("namespace");
  });
});

describe("a concrete chart", () => {
  it("runs for each cluster with plain values, and gets no Helm chart", async () => {
    const body =
      'if (values.on) configMap(chart, {}, { name: "on" }); configMap(chart, {}, { name: `${values.name}-${fleet.cluster}` });';
    const files = await compiled({ ...FLEET, ...chartFiles(body, "defineConcreteChart") });
    expect(manifestsOf(files, "a")).toEqual(["30_configmap_cfg-a.yaml"]);
    expect(manifestsOf(files, "b")).toEqual(["30_configmap_cfg-b.yaml", "30_configmap_on.yaml"]);
    expect(Object.keys(files).filter((path) => path.startsWith("helm/"))).toEqual([]);
  });

  it("gets the release as plain texts, and names objects as a typed chart does", async () => {
    const body = `const size = { web: "large" }[f.release.name];
      new kplus.ConfigMap(chart, "config", { data: { size, home: String(f.release.namespace === "web") } });`;
    const dir = project(chartFiles(body, "defineConcreteChart"));
    const { get } = await renderChart("sample", { project: dir, name: "web" });
    expect(get("ConfigMap", "web-config").data).toEqual({ size: "large", home: "true" });
  });

  it("can wrap an existing cdk8s Chart, which keeps its names and selectors", async () => {
    const { App, Chart } = await import("cdk8s");
    const { Deployment } = await import("cdk8s-plus-28");
    const stock = new Chart(new App(), "old", { namespace: "old" });
    new Deployment(stock, "web", { containers: [{ image: "a:1" }] });
    const [{ metadata, spec }] = stock.toJson();

    const body =
      'new kplus.Deployment(new cdk8s.Chart(chart.node.root, "old", { namespace: "old" }), "web", { containers: [{ image: "a:1" }] });';
    const { objects } = await renderChart("sample", {
      project: project(chartFiles(body, "defineConcreteChart")),
    });
    expect(objects).toMatchObject([{ metadata, spec: { selector: spec.selector } }]);
  });
});

it("a bundle's file names follow from its dependencies", async () => {
  const { bootstrap } = await render(`
    const entry = (name, ...after) => ({ name, after, object: { apiVersion: "v1", kind: "Namespace", metadata: { name } } });
    const first = entry("z");
    const second = entry("y", first);
    f.bundle(chart, "manifests", [entry("a", entry("x", second), first)]);`);
  expect(Object.keys(bootstrap).sort()).toEqual(
    ["00_z", "97_y", "98_x", "99_a"].map((stem) => `manifests/${stem}.yaml`),
  );
});

it.each([
  [
    '{"type": "object",\n "properties": {"a": {"$ref": "fleetc#/definitions/resorces"}}}',
    /values.schema.json:2:\d+: .* names no schema\n.*"resources"/,
  ],
  [
    '{"type": "object",\n "properties": {"a": {"$ref": "#"}}}',
    /values.schema.json:2:\d+: # refers to itself/,
  ],
  ['{"type": "object",\n "properties": {"a" {}}}', /values.schema.json:2:\d+: invalid YAML/],
  ['{"type": "object", "properties": {"a": {"type": "text"}}}', /the schema is not valid/],
  [
    '{"type": "array", "items": {"type": "object", "properties": {"a": {"default": 1}}}}',
    /a default sits inside a list item/,
  ],
])("a broken schema is refused: %s", async (schema, message) => {
  const dir = project({ ...chartFiles(""), "charts/sample/values.schema.json": schema });
  await expect(renderChart("sample", { project: dir })).rejects.toThrow(message);
});
