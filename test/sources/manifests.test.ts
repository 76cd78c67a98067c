import { beforeEach, expect, test, vi } from "vitest";
import { compile } from "../../src/compile/compile.js";
import { folder } from "../support/files.js";
import { compiled, project } from "../support/project.js";
import { appOf, configMap, errorsOf, fleet, HELM_DELIVERY, under } from "./fleet.js";

// Nothing here may need Helm.
beforeEach(() => {
  vi.stubEnv("PATH", folder());
  return vi.unstubAllEnvs;
});

const plain = (files, lines = "", settings = {}) => ({
  ...fleet(`  app:\n    chart: {manifests: ./plain}\n${lines}`, settings),
  ...under("plain", files),
});
const FOLDER = "clusters/test/us-east-1/one/app/";

test("every object in the folder gets a file, spelt as ours are", async () => {
  const quota = { metadata: { name: "q" }, spec: { hard: { memory: "1024Mi" } } };
  const files = await compiled(
    plain({
      "README.md": "Not a manifest",
      ".draft.yaml": "not: [finished",
      "a.yaml": `${configMap("cfg", "{}")}---\n---\n${configMap("cfg, namespace: other", "{}")}`,
      "deep/b.yml":
        "{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Namespace, metadata: {name: team, namespace: x}}]}",
      "deep/c.json": JSON.stringify({ apiVersion: "v1", kind: "ResourceQuotaList", items: [quota] }),
    }),
  );
  expect(Object.keys(files).filter((path) => path.startsWith(FOLDER) && path.endsWith(".yaml"))).toEqual(
    ["30_configmap_cfg", "30_configmap_cfg_other", "00_namespace_team", "30_resourcequota_q"].map(
      (name) => `${FOLDER}${name}.yaml`,
    ),
  );
  expect(files[`${FOLDER}00_namespace_team.yaml`]).not.toContain("namespace:");
  expect(files[`${FOLDER}30_resourcequota_q.yaml`]).toMatch(/namespace: app\n[^]*memory: 1Gi\n/);
});

const WIDGET = `apiVersion: example.com/v1
kind: Widget
metadata: {name: w}
spec:
  scalars: [no, 0644, 0o17, 12:30, 2026-01-02, 1_000, "no"]
  __proto__: kept
  text: |
    café {{ $labels.pod }} \${CLUSTER}
`;

test("scalars are read as Kubernetes reads them, and text stays text", async () => {
  const [{ spec }] = (await appOf(plain({ "w.yaml": WIDGET }))).objects;
  expect(Object.entries(spec)).toEqual([
    ["scalars", [false, 420, 15, "12:30", "2026-01-02", 1000, "no"]],
    ["__proto__", "kept"],
    ["text", "café {{ $labels.pod }} ${CLUSTER}\n"],
  ]);
});

test.each([
  ["a BOM and CRLF", `\ufeff${WIDGET.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\ufeff${WIDGET}`, "utf16le")],
])("a file saved with %s gives the clean file's result", async (_, content) => {
  expect(await compiled(plain({ "w.yaml": content }))).toEqual(await compiled(plain({ "w.yaml": WIDGET })));
});

test("one folder serves apps in different namespaces", async () => {
  const apps = {
    a: { chart: { manifests: "plain" } },
    b: { chart: { manifests: "./plain/cfg.yaml" } },
    c: { chart: { manifests: "plain/" } },
  };
  const { fleet: built } = await compile(
    project({ ...fleet(apps), "plain/cfg.yaml": configMap("cfg", "{}") }),
  );
  expect(built.apps.map(({ objects }) => objects[0].metadata.namespace)).toEqual(["a", "b", "c"]);
});

test("it is delivered rendered in a fleet that uses helm delivery", async () => {
  const { files, fleet: built } = await compile(
    project(plain({ "a.yaml": configMap("cfg", "{}") }, "", HELM_DELIVERY)),
  );
  expect(built.apps[0].delivery).toBe("rendered");
  expect(files.has(`${FOLDER}30_configmap_cfg.yaml`)).toBe(true);
});

test("a rule's finding is at the manifest's own line", async () => {
  const files = { "a.yaml": `${configMap("good", "{}")}---\n${configMap("bad", "{}")}imutable: true\n` };
  expect(await errorsOf(plain(files))).toEqual([
    expect.stringMatching(/^plain\/a.yaml:10:1: .*imutable.*\[schema\]/),
  ]);
});

test("every file that cannot be deployed is reported in one run", async () => {
  const files = {
    "broken.yaml": "a:\n\t- b\n",
    "job.yaml": "apiVersion: batch/v1\nkind: Job\nmetadata: {generateName: job-}\n",
    "kustomization.yaml": "resources: [job.yaml]\n",
    "values.yaml": "# Helm's\nreplicas: 2\n",
  };
  expect(await errorsOf(plain(files))).toEqual([
    expect.stringMatching(/^plain\/broken.yaml:2:1: invalid YAML/),
    expect.stringMatching(/^plain\/job.yaml:3:1: [^]*generateName cannot/),
    expect.stringMatching(/^plain\/kustomization.yaml:1:1: [^]*\{kustomize: /),
    expect.stringMatching(/^plain\/values.yaml:2:1: the document is not a Kubernetes object/),
  ]);
});

test("a folder with no manifests is refused, since Argo CD would prune the app", async () => {
  expect(await errorsOf(plain({ "README.md": "" }))).toEqual([
    expect.stringContaining("config/defaults.yaml:3:5: plain holds no manifests"),
  ]);
});

test("it takes no values", async () => {
  expect(await errorsOf(plain({ "a.yaml": configMap("cfg", "{}") }, "    values: {a: 1}"))).toEqual([
    expect.stringContaining("config/defaults.yaml:4:14: apps.app.values.a is not a known key"),
  ]);
});
