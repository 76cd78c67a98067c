import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { Project } from "../../src/base/project.js";
import { compileChanged } from "../../src/compile/changed.js";
import { readFolder } from "../../src/stored/folder.js";
import { compile } from "../../src/compile/compile.js";
import { catalog } from "../../src/kubernetes/catalog.js";
import { widgetCrd, yamlOf } from "../rules/support.js";
import { packageChart, pathWith } from "../support/chart-repository.js";
import { folder } from "../support/files.js";
import { HELMS, helmTemplate } from "../support/helm.js";
import { missing } from "../support/programs.js";
import { compiled, project } from "../support/project.js";
import { publish } from "../support/publish.js";
import {
  appOf,
  configMap,
  demoChart,
  errorsOf,
  fleet,
  HELM_DELIVERY,
  under,
  valuesSeen,
  vendored,
} from "./fleet.js";

const SCHEMA = JSON.stringify({
  type: "object",
  required: ["greeting"],
  additionalProperties: false,
  definitions: { text: { type: "string" }, tree: { properties: { child: { $ref: "#/definitions/tree" } } } },
  properties: {
    greeting: { type: "string", pattern: "^h" },
    tag: { $ref: "#/definitions/text" },
    tree: { $ref: "#/definitions/tree" },
    port: { anyOf: [{ type: "string" }, { type: "integer" }] },
    replicas: { type: "integer" },
    hosts: { type: "array", items: { type: "object", required: ["name"] } },
    db: {},
  },
});

const DEPENDENCY = demoChart(
  { "values.schema.json": '{"properties": {"tag": {"type": "string", "maxLength": 5}}}' },
  { name: "postgres" },
);
const NEEDS_DATABASE = { dependencies: [{ name: "postgres", version: "1.0.0", alias: "db" }] };

describe.skipIf(missing(...HELMS)).each(HELMS)("a local chart, with %s", (helm) => {
  beforeEach(() => {
    vi.stubEnv("PATH", pathWith(helm));
    return vi.unstubAllEnvs;
  });

  test("gives objects spelt as ours are, with CRDs and without test hooks", async () => {
    const hook = (name) =>
      `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}, annotations: {helm.sh/hook: ${name}}}\n`;
    const chart = demoChart({
      "crds/widgets.yaml": `\ufeff# A comment\n---\n${yamlOf(widgetCrd())}`.replaceAll("\n", "\r\n"),
      "templates/NOTES.txt": "Thank you.",
      "templates/empty.yaml": "# Nothing\n",
      "templates/hooks.yaml": `${hook("test")}---\n${hook("pre-install")}`,
      "templates/list.yaml": `
apiVersion: v1
kind: List
items:
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: reader, namespace: x}}
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: null}, spec: {hard: {cpu: 2000m}}}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: far, namespace: kube-system, labels: {a: b, a: c}}}
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: known}}
  - {apiVersion: example.org/v1, kind: Gadget, metadata: {name: unknown}}
`,
    });
    const { files, fleet: built } = await compile(project(vendored(chart, "    namespace: team")));
    const byName = Object.fromEntries(built.apps[0].objects.map((one) => [one.metadata.name, one]));
    expect(Object.entries(byName).map(([name, { metadata }]) => [name, metadata.namespace])).toEqual([
      ["widgets.example.com", undefined],
      ["pre-install", "team"],
      ["reader", undefined],
      ["q", "team"],
      ["far", "kube-system"],
      ["known", "team"],
      ["unknown", undefined],
      ["app-demo", "team"],
    ]);
    expect(byName.far.metadata.labels).toEqual({ a: "c" });
    expect(files.get("clusters/test/us-east-1/one/app/30_resourcequota_q.yaml")).toContain('cpu: "2"');
    expect([...files.keys()].filter((path) => path.startsWith("helm/"))).toEqual([]);
  });

  test("gets the layered values, and a null removes its default", async () => {
    const chart = demoChart({ "values.yaml": "limits: {cpu: 1, memory: 1Gi}\n" });
    const values = { limits: { cpu: null }, where: "${fleet.cluster}", text: "{{ no }}" };
    const clusters = { one: { apps: { app: { values } } } };
    const app = await appOf(
      vendored(chart, "    values: {where: all, mode: 0644, word: 'no'}", { clusters }),
    );
    expect(valuesSeen(app)).toEqual({
      limits: { memory: "1Gi" },
      where: "one",
      text: "{{ no }}",
      word: "no",
      mode: 420,
    });
  });

  test("is rendered for the configured Kubernetes, and never for Helm's own", async () => {
    const seen =
      '{kube: "{{ .Capabilities.KubeVersion }}", has: "{{ .Capabilities.APIVersions.Has "example.com/v1" }}"}';
    const chart = demoChart({
      "templates/values.yaml": configMap("seen", seen.replace("KubeVersion", "KubeVersion.Version")),
    });
    const clusters = {
      one: { kubernetes: { version: catalog().version } },
      two: { kubernetes: { version: "1.30.2", apiVersions: ["example.com/v1"] } },
    };
    const { apps } = (await compile(project(vendored(chart, "", { clusters })))).fleet;
    expect(apps.map(({ objects }) => objects[0].data)).toEqual([
      { kube: `v${catalog().version}`, has: "false" },
      { kube: "v1.30.2", has: "true" },
    ]);
  });

  test("keeps the characters of what its schema, or a dependency's, calls a string", async () => {
    const chart = demoChart(
      { "values.schema.json": SCHEMA, ...under("charts/postgres", DEPENDENCY) },
      NEEDS_DATABASE,
    );
    const app = await appOf(vendored(chart, "    values: {tag: 012345670123, port: 80, db: {tag: 16.10}}"));
    expect(app.helmValues).toEqual({ tag: "012345670123", port: 80, db: { tag: "16.10" } });
  });

  test("has what its schemas refuse reported at each value's line", async () => {
    const chart = demoChart(
      { "values.schema.json": SCHEMA, ...under("charts/postgres", DEPENDENCY) },
      NEEDS_DATABASE,
    );
    const values = ["greeting: bye", "replicaz: 2", "hosts: [{}]", "db: {tag: too-long}"];
    expect(await errorsOf(vendored(chart, ["    values:", ...values].join("\n      ")))).toEqual([
      expect.stringMatching(
        /^config\/defaults.yaml:5:7: apps.app.values.greeting is not valid: 'bye' does not match/,
      ),
      expect.stringMatching(/:6:7: apps.app.values.replicaz is not a known key\n {2}Did you mean "replicas"/),
      expect.stringMatching(/:7:15: apps.app.values.hosts\[0\].name is required/),
      expect.stringMatching(/:8:12: apps.app.values.db.tag is not valid: maxLength/),
    ]);
  });

  test("is not held to its schema for a value that comes from the cluster", async () => {
    const chart = demoChart({ "values.schema.json": SCHEMA });
    const late = "    values: {greeting: {fromCluster: greeting}";
    expect(valuesSeen(await appOf(vendored(chart, `${late}}`, HELM_DELIVERY))).greeting).toMatch(
      /^from-cluster/,
    );
    expect(await errorsOf(vendored(chart, `${late}, extra: 1}`, HELM_DELIVERY))).toEqual([
      expect.stringContaining("extra is not a known key"),
    ]);
  });

  test.each([
    ['{{ required "set a host" .Values.host }}', /demo\/templates\/bad.yaml:1:3\): set a host\n/],
    ["{{ .Values.a.b }}", /demo\/templates\/bad.yaml:1:10.* nil pointer/],
    ["a: b: c", /YAML parse error on demo\/templates\/bad.yaml/],
    [
      "{apiVersion: v1, kind: ConfigMap}",
      /demo\/templates\/bad.yaml gives an object whose apiVersion, kind, name/,
    ],
  ])("that fails on %s is reported once, at its line and with the template", async (template, says) => {
    const chart = demoChart({ "templates/bad.yaml": template });
    const errors = await errorsOf(vendored(chart, "", { clusters: { one: {}, two: {} } }));
    expect(errors).toEqual([expect.stringMatching(says)]);
    expect(errors[0]).toMatch(/^config\/defaults.yaml:3:5: Helm cannot render app: [^]*Reaches 2 clusters/);
  });

  test.each([
    [
      configMap("odd", '{key: "{{ randAlphaNum 20 }}"}'),
      "renders differently each time: data.key in demo/templates/odd.yaml",
    ],
    [configMap("odd", '{day: "{{ now | date "2006-01-02" }}"}'), "renders differently each time: data.day"],
    [configMap("odd", '{second: "{{ now | unixEpoch }}"}'), "renders differently each time: data.second"],
    [
      "{apiVersion: v1, kind: ConfigMap, metadata: {generateName: odd-}}",
      "leaves an object's name to the cluster",
    ],
  ])("that cannot be committed needs helm delivery (%#)", async (template, says) => {
    const chart = demoChart({ "templates/odd.yaml": template });
    const errors = await errorsOf(vendored(chart));
    expect(errors).toEqual([expect.stringContaining(`config/defaults.yaml:3:5: the chart demo ${says}`)]);
    expect(errors[0]).toContain("Set apps.app.argocd.delivery: helm");
    expect((await appOf(vendored(chart, "", HELM_DELIVERY))).delivery).toBe("helm");
  });

  test("is copied for helm delivery, from a folder or an archive, and the copy renders the same", async () => {
    const long = `files/${"deep/".repeat(25)}${"é".repeat(60)}.txt`;
    const chart = demoChart(
      {
        ".helmignore": "notes.txt\n",
        "notes.txt": "private",
        [long]: "far away",
        "templates/file.yaml": configMap("file", `{text: {{ .Files.Get "${long}" }}}`),
        "charts/postgres-1.0.0.tgz": (await packageChart(DEPENDENCY)).archive,
      },
      NEEDS_DATABASE,
    );
    const apps = { a: { chart: { helm: "vendor/demo/" } }, b: { chart: { helm: "./vendor/demo.tgz" } } };
    const archive = (await packageChart(chart)).archive;
    const dir = project({
      ...fleet(apps, HELM_DELIVERY),
      ...under("vendor/demo", chart),
      "vendor/demo.tgz": archive,
    });
    const { files, fleet: built } = await compile(dir);

    const dist = folder(Object.fromEntries(files));
    expect(readdirSync(join(dist, "helm"))).toHaveLength(2);
    expect([...files.keys()].filter((path) => /notes|helmignore|\.tgz/.test(path))).toEqual([]);
    for (const { name, source, objects } of built.apps) {
      const values = files.get(`values/test/us-east-1/one/${name}.yaml`);
      const again = await helmTemplate(join(dist, source.helmLocation.path), values, { helm, name });
      expect(again.map(({ data }) => data)).toEqual(objects.map(({ data }) => data));
      expect(again).toHaveLength(3);
      expect(again[1].data).toEqual({ text: "far away" });
    }
  });

  test("may hold a binary file, in both deliveries", async () => {
    const icon = { "icon.png": Buffer.from([0x89, 0x50, 0xff]) };
    const reader = {
      ...icon,
      "templates/icon.yaml": configMap("icon", '{icon: {{ .Files.Get "icon.png" | b64enc }}}'),
    };
    expect((await appOf(vendored(demoChart(reader)))).objects[0].data).toEqual({ icon: "iVD/" });
    expect((await appOf(vendored(demoChart(icon), "", HELM_DELIVERY))).objects).toHaveLength(1);

    const dir = project(vendored(demoChart(reader), "", HELM_DELIVERY));
    const { files } = await compile(dir);
    await publish(join(dir, "dist"), files);
    const copy = [...files.keys()].find((path) => path.endsWith("/icon.png"));
    expect(readFileSync(join(dir, "dist", copy))).toEqual(icon["icon.png"]);
    expect((await compileChanged(new Project(dir), { output: join(dir, "dist") })).differing).toEqual([]);
    expect(readFolder(join(dir, "dist"), "dist")).toEqual(new Map(files));
  });

  test.each([{}, HELM_DELIVERY])("saved with CRLF gives the clean chart's dist/ (%#)", async (settings) => {
    const chart = demoChart({ "templates/text.yaml": configMap("text", "\n  a: |\n    one\n    two") });
    const saved = Object.entries(chart).map(([path, text]) => [path, text.replaceAll("\n", "\r\n")]);
    expect(await compiled(vendored(Object.fromEntries(saved), "", settings))).toEqual(
      await compiled(vendored(chart, "", settings)),
    );
  });

  test("may be reached through a link", async () => {
    const dir = project({
      ...fleet({ app: { chart: { helm: "link" } } }),
      ...under("real chart", demoChart()),
    });
    symlinkSync("real chart", join(dir, "link"));
    expect(valuesSeen(await appOf(dir))).toEqual({ greeting: "hello" });
  });

  test.each([
    [{ "values.yaml": "" }, /Helm cannot load vendor\/demo: .*Chart.yaml/],
    [demoChart({}, NEEDS_DATABASE), /Chart.yaml:\d+:5: .*dependency postgres/],
    [demoChart({}, { kubeVersion: "<1.20.0" }), /requires kubeVersion.*\n {2}Set kubernetes.version/],
  ])("that Helm cannot use says why (%#)", async (chart, says) => {
    const errors = await errorsOf(vendored(chart));
    expect(errors).toEqual([expect.stringMatching(says)]);
    expect(errors[0]).not.toContain("/t-");
  });

  test("meets the rules, except those that are a matter of standards", async () => {
    const pod = (field) =>
      `{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {${field}: [{name: c, image: "nginx:1"}]}}`;
    const { warnings } = await compile(
      project(vendored(demoChart({ "templates/pod.yaml": pod("containers") }))),
    );
    expect(warnings).toEqual([]);
    expect(await errorsOf(vendored(demoChart({ "templates/pod.yaml": pod("containerz") })))).toContainEqual(
      expect.stringMatching(/^config\/defaults.yaml:.*containerz.*\[schema\]/),
    );
  });
});
