import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lint } from "../../../src/commands/lint/lint.js";
import {
  configMap,
  deployment,
  lintText,
  object,
  service,
  widget,
  widgetCrd,
  yamlOf,
} from "../../rules/support.js";
import { folder } from "../../support/files.js";

const BAD = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: Bad\n";
const lintTree = (files, options = {}) => lint({ base: folder(files), paths: ["."], ...options });
const places = ({ findings }) => findings.map(({ rule, at }) => `${at.file}:${at.line}:${at.column} ${rule}`);

describe("a file, however it was saved", () => {
  test.each([
    ["CRLF", BAD.replaceAll("\n", "\r\n")],
    ["a BOM", `\ufeff${BAD}`],
    ["UTF-16", Buffer.from(`\ufeff${BAD}`, "utf16le")],
    ["a Latin-1 comment", Buffer.from(`${BAD}# caf\xe9\n`, "latin1")],
    ["empty documents", `${BAD}---\n# Source: chart/templates/off.yaml\n---\n`],
    ["no last newline", BAD.trim()],
  ])("%s", (_, content) => {
    expect(lintTree({ "a.yaml": content })).toMatchObject({
      skipped: [],
      findings: [{ rule: "name-invalid", at: { file: "a.yaml", line: 4, column: 3 } }],
    });
  });

  test("scalars are read as Kubernetes reads them", () => {
    const { findings } = lintText(
      "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: no\n  b: 12:30\n  c: 2026-01-02\n  d: 1_000\n",
    );
    expect(findings.map(({ field }) => field)).toEqual(["data.a", "data.d"]);
  });

  test("numeric keys, aliases and merges do not shift positions", () => {
    const text =
      "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  labels: &l {x: z}\ndata:\n  <<: *l\n  b: 1\n  9000: ok\n  yes: ok\n  80: 2\n  __proto__: 3\n";
    expect(lintText(text).findings.map(({ at, field }) => [at.line, field])).toEqual([
      [8, "data.b"],
      [11, "data.80"],
      [12, "data.__proto__"],
    ]);
  });
});

describe("several objects in one document", () => {
  const bad = configMap({}, { name: "Bad" });
  const pretty = (value) => JSON.stringify(value, undefined, "\t");

  test.each([
    ["a List", pretty({ apiVersion: "v1", kind: "List", items: [configMap(), bad] })],
    [
      "nested Lists",
      pretty({
        apiVersion: "v1",
        kind: "List",
        items: [configMap(), { apiVersion: "v1", kind: "List", items: [bad] }],
      }),
    ],
    [
      "a typed list",
      pretty({
        apiVersion: "v1",
        kind: "ConfigMapList",
        items: [configMap(), bad].map(({ metadata }) => ({ metadata })),
      }),
    ],
    ["an array", pretty([configMap(), bad])],
    ["JSON values in a row", `${pretty(configMap())}\n${pretty(bad)}\n`],
    ["JSON lines", `${JSON.stringify(configMap())}\n${JSON.stringify(bad)}\n`],
  ])("%s", (_, text) => {
    const lines = text.split("\n");
    const line = lines.findIndex((each) => each.includes('"Bad"'));
    const at = { line: line + 1, column: lines[line].indexOf('"name"') + 1 };
    expect(lintText(text)).toMatchObject({ objects: 2, findings: [{ rule: "name-invalid", at }] });
  });

  test("a custom kind whose name ends in List is one object", () => {
    expect(lintText(yamlOf(object("example.com/v1", "AllowList", { items: ["10.0.0.0/8"] })))).toMatchObject({
      objects: 1,
      skipped: [],
    });
  });
});

describe("what is not a manifest", () => {
  test("is skipped with its reason", () => {
    const report = lintTree({
      "app.yaml": `${yamlOf(configMap())}---\nnote: not an object\n`,
      "chart/Chart.yaml": "apiVersion: v2\nname: chart\n",
      "chart/templates/sub/a.yaml":
        'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: "{{ .Release.Name }}"\n',
      "chart/values.yaml": "replicas: 2\n",
      "kubeconfig.yaml": "apiVersion: v1\nkind: Config\nclusters: []\n",
      "loose.yaml": "{{- if .Values.on }}\napiVersion: v1\nkind: ConfigMap\n{{- end }}\n",
      "loose2.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Values.name }}\n",
      "overlay/kustomization.yaml":
        "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\npatches:\n  - path: patch.yaml\n",
      "overlay/patch.yaml": yamlOf(object("apps/v1", "Deployment", { spec: { replicas: 3 } })),
      "secret.enc.yaml": yamlOf(
        object("v1", "Secret", { data: { a: "ENC[AES256_GCM,data:a]" }, sops: { mac: "ENC[]" } }),
      ),
      "tsconfig.json": "{ // a comment\n  strict: [ }",
      "README.md": BAD,
      ".git/a.yaml": BAD,
      "node_modules/a.yaml": BAD,
    });
    expect(report).toMatchObject({ findings: [], objects: 1, files: 1 });
    expect(
      report.skipped.map(({ file, line, reason }) =>
        [file, line, reason.split(";")[0]].filter(Boolean).join(" "),
      ),
    ).toEqual([
      "app.yaml 8 not a Kubernetes manifest",
      "chart/Chart.yaml not a Kubernetes manifest",
      "chart/templates/sub/a.yaml a template",
      "chart/values.yaml not a Kubernetes manifest",
      "kubeconfig.yaml not a Kubernetes manifest",
      "loose.yaml a template",
      "loose2.yaml a template",
      "overlay/kustomization.yaml not a Kubernetes manifest",
      "overlay/patch.yaml a kustomize patch",
      "secret.enc.yaml encrypted with SOPS",
      "tsconfig.json not a Kubernetes manifest",
    ]);
  });

  test("braces in a manifest's text do not make it a template", () => {
    const text = `${BAD}data:\n  alert: |\n    {{ $labels.pod }} down\n`;
    expect(places(lintText(text))).toEqual(["<stdin>:4:3 name-invalid"]);
    expect(places(lintText(`${text} broken: here\n`))).toEqual(["<stdin>:8:1 input-unreadable"]);
  });
});

describe("broken input", () => {
  test("hides neither later documents nor other files", () => {
    const report = lintTree({
      "a.yaml": `kind: A\nkind: B\n---\nkind: a: b\n---\n${BAD}`,
      "b.yaml": BAD.replace("Bad", "Worse"),
      "c.yaml": Buffer.from([1, 2, 0, 0, 3]),
    });
    expect(places(report).map((place) => place.replace(/:\d+ /, " "))).toEqual([
      "a.yaml:2 duplicate-key",
      "a.yaml:4 input-unreadable",
      "a.yaml:9 name-invalid",
      "b.yaml:4 name-invalid",
      "c.yaml:1 input-unreadable",
    ]);
  });

  test("a path that is not there is a wrong call", () => {
    expect(() => lintTree({}, { paths: ["missing.yaml"] })).toThrow("missing.yaml: no such file or folder");
  });
});

describe("folders", () => {
  test("each file is read once, through links and repeated paths", () => {
    const base = folder({ "apps/a.yaml": yamlOf(configMap()) });
    symlinkSync(base, join(base, "apps/loop"));
    symlinkSync("a.yaml", join(base, "apps/b.yaml"));
    expect(lint({ base, paths: ["apps", "./apps/a.yaml"] })).toMatchObject({ findings: [], objects: 1 });
  });

  test("objects in different folders see each other", () => {
    const files = {
      "workloads/a.yaml": yamlOf(deployment()),
      "services/a.yaml": yamlOf(service({ ports: [{ port: 80, targetPort: "web" }] })),
    };
    expect(lintTree(files).findings).toMatchObject([
      { rule: "port-mismatch", at: { file: "services/a.yaml" } },
    ]);
  });

  test("those that define the same object are separate clusters, unless told otherwise", () => {
    const text = yamlOf(configMap());
    const files = { "dev/app/a.yaml": text, "prod/app/a.yaml": text, "prod/app/b.yaml": text };
    expect(lintTree(files)).toMatchObject({
      clusters: 2,
      findings: [{ rule: "duplicate-object", at: { file: "prod/app/b.yaml" } }],
    });
    expect(lintTree(files, { oneCluster: true }).findings).toHaveLength(2);
  });

  test("a bundle is applied in the order of its file names, and each folder by itself", () => {
    const gate = yamlOf(object("config.openshift.io/v1", "FeatureGate", { spec: {} }));
    const binding = yamlOf(
      object("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", {
        roleRef: { kind: "ClusterRole", name: "admin" },
      }),
    );
    expect(places(lintTree({ "10_gate.yaml": gate, "9_binding.yaml": binding }))).toEqual([
      "10_gate.yaml:2:1 bootstrap-order",
    ]);
    expect(places(lintTree({ "0.yaml": binding, "1.yaml": gate }, { paths: ["1.yaml", "0.yaml"] }))).toEqual(
      [],
    );
    expect(places(lintTree({ "a/gate.yaml": gate, "b/binding.yaml": binding }))).toEqual([]);
  });
});

describe("custom resources", () => {
  const files = { "app.yaml": yamlOf(widget({ size: 1 })), "crds/widget.yaml": yamlOf(widgetCrd()) };

  test("without a schema are counted as not checked", () => {
    expect(lintTree(files, { paths: ["app.yaml"] })).toMatchObject({
      findings: [],
      notChecked: [{ apiVersion: "example.com/v1", kind: "Widget", objects: 1 }],
    });
  });

  test("are checked against named CRDs, which are not input", () => {
    expect(lintTree(files, { paths: ["app.yaml"], crds: ["crds"] })).toMatchObject({
      objects: 1,
      notChecked: [],
      findings: [{ field: "spec.size" }],
    });
  });

  test("a path without CRDs is an error", () => {
    expect(lintTree(files, { paths: ["crds"], crds: ["app.yaml"] }).findings).toMatchObject([
      { message: "there is no CustomResourceDefinition here" },
    ]);
  });
});
