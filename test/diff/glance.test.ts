// Large changes in few lines.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { diffProject } from "../../src/diff/inputs.js";
import { compile } from "../../src/compile/compile.js";
import { packageChart, startHttpRepository } from "../support/chart-repository.js";
import { writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { missing } from "../support/programs.js";
import { compiled, project } from "../support/project.js";
import { publish } from "../support/publish.js";
import { crd, diffObjects, diffOf, edited, formats, object, workload } from "./support.js";

const range = (length) => Array.from({ length }, (_, index) => index);
const lines = (text) => text.split("\n").length;

it("shows a label that changes on every object as one entry", async () => {
  const release = (version) => {
    const labelled = (one) =>
      edited(one, ({ metadata }) => (metadata.labels = { "helm.sh/chart": `a-${version}` }));
    const pods = edited(
      workload(),
      ({ spec }) => (spec.template.metadata.labels["helm.sh/chart"] = `a-${version}`),
    );
    return [
      ...range(57).map((index) =>
        object("v1", "ConfigMap", { data: { a: index ? "" : version } }, `c${index}`),
      ),
      pods,
    ].map(labelled);
  };
  const { text, changes } = await diffObjects(release("1.0.0"), release("1.1.0"));
  expect(text).toMatch(
    /58 objects \(.*\)\n +~ labels\["helm.sh\/chart"\]: a-1.0.0 → a-1.1.0\n +ConfigMap c0\n +~ data.a/,
  );
  expect(text).toContain("2 changes on 1 cluster");
  expect(changes).toHaveLength(60);
});

describe("1,000 control planes, each with its own app and namespace", () => {
  const fleet = (container) =>
    Object.fromEntries(
      range(1000).map((index) => [
        `clusters/prod/us/mc${index % 25}/hcp-${index}/a.yaml`,
        edited(workload(container(index)), ({ metadata }) => (metadata.namespace = `clusters-${index}`)),
      ]),
    );
  const before = fleet(() => ({}));

  it("get an image in 30 lines, and the one that gets another is named", async () => {
    const after = fleet((index) => ({ image: `registry.example.com/thing:${index === 7 ? "v3" : "v2"}` }));
    const { text, markdown } = await diffOf(before, after);
    for (const page of [text, markdown]) {
      expect(lines(page)).toBeLessThanOrEqual(30);
      expect(page).toMatch(/<namespace>\/thing in 1000 apps[^]*999 apps[^]*thing:v2[^]*hcp-7[^]*thing:v3/);
    }
  });

  it("get a value that holds their own names, or one that no two share", async () => {
    const after = fleet((index) => ({
      args: [`--url=hcp-${index}.mc${index % 25}`],
      workingDir: `/${index * 7919}`,
    }));
    const { text } = await diffOf(before, after);
    expect(text).toContain("args[--url]: <app>.${fleet.cluster}");
    expect(text).toContain("workingDir: 995 other values");
    expect(lines(text)).toBeLessThanOrEqual(40);
  });
});

it("keeps apart the apps that get a change on different clusters", async () => {
  const fleet = (replicas) =>
    Object.fromEntries(
      range(12).map((index) => [
        `clusters/prod/us/mc${index % 2}/app${index >> 1}/a.yaml`,
        workload({}, { replicas: index === 1 ? 1 : replicas }),
      ]),
    );
  expect((await diffOf(fleet(1), fleet(2))).text).toMatch(
    /app0 on prod\/us\/mc0\n[^]*5 apps \(app1, .*\) on all 2 in prod/,
  );
});

it("shows an added object's content, and only the outline of a CRD", async () => {
  const { text } = await diffObjects(
    [],
    [object("v1", "ConfigMap", { data: { a: "b" } }), crd({ size: {} })],
  );
  expect(text).toMatch(/\+ ConfigMap thing\n +\+ apiVersion: v1\n +\+ data:\n +\+ {3}a: b\n/);
  expect(text).toContain("+ scope: Namespaced");
  expect(text).not.toContain("size");
});

it("shows the fields that a CRD gains and loses, and not its descriptions", async () => {
  const field = (description, more = {}) => ({ type: "string", description, ...more });
  const before = crd({ gone: field("prose"), kept: field("prose\none"), description: field("prose") });
  const after = crd({
    kept: field("prose\ntwo", { maxLength: 3 }),
    tls: { properties: { key: field("prose") } },
  });
  const { text, json } = await diffObjects(before, after);
  expect(text.match(/(?<=^ {6})[-+~] .*/gm)).toEqual([
    "- field spec.description of v1",
    "- field spec.gone of v1",
    "+ field spec.tls of v1",
    "+ field spec.kept of v1, maxLength: 3",
  ]);
  expect(json).toContain("prose");
  expect((await diffObjects(crd({ a: field("one") }), crd({ a: field("two") }))).text).toContain(
    "~ descriptions\n",
  );
});

it.skipIf(missing("helm"))("gives each of many releases its own names, and its own checksum", async () => {
  const template = `apiVersion: v1
kind: ConfigMap
metadata: {name: "{{ .Release.Name }}"}
data: {url: "{{ .Values.host }}:{{ .Values.port }}", sum: "{{ toJson .Values | sha256sum }}", home: "mc0:{{ .Values.port }}"}
`;
  const fleet = (port) => ({
    "helm/app/Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n",
    "helm/app/templates/a.yaml": template,
    ...Object.fromEntries(
      range(30).map((index) => [
        `values/prod/us/mc${index}/app.yaml`,
        { host: `mc${index}.example.com`, port },
      ]),
    ),
  });
  const { changes, text } = await diffOf(fleet(80), fleet(81));
  const on = changes.filter(({ area, targets }) => area === "manifests" && targets.includes("prod/us/mc17"));
  expect(Object.fromEntries(on.map(({ field, after }) => [field, after]))).toEqual({
    "data.home": "mc0:81",
    "data.sum": createHash("sha256").update('{"host":"mc17.example.com","port":81}').digest("hex"),
    "data.url": "mc17.example.com:81",
  });
  expect(text).toContain("${fleet.cluster}.example.com:81");
});

it.skipIf(missing("helm"))(
  "fetches both versions of a chart that Argo CD takes from a repository",
  async () => {
    const template =
      "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  url: {{ .Values.host }}/{{ .Chart.Version }}\n";
    const versions = ["1.0.0", "1.1.0"];
    const charts = versions.map((version) =>
      packageChart({
        "Chart.yaml": `apiVersion: v2\nname: web\nversion: ${version}\n`,
        "templates/a.yaml": template,
      }),
    );
    const repository = await startHttpRepository(await Promise.all(charts));
    const fleet = (version) =>
      compiled({
        "config/defaults.yaml": {
          git: { repo: "https://git.example.com/fleet.git" },
          argocd: { delivery: "helm" },
        },
        "config/prod/us.yaml": {
          clusters: { mc01: {} },
          apps: {
            web: {
              chart: { helm: "web", repo: repository.url, version },
              values: { host: { fromCluster: "host" } },
            },
          },
        },
      });
    const sides = await Promise.all(versions.map(fleet));
    const { changes } = await diffOf(...sides).finally(() => repository.stop());
    expect(changes).toMatchObject([
      { field: "data.url", after: "${fleet.fromCluster.host}/1.1.0" },
      { field: "chart.targetRevision" },
    ]);
    expect((await diffOf(...sides)).warnings).toMatchObject([
      { id: "not-checked", message: expect.stringContaining("cannot fetch") },
    ]);
  },
);

it.skipIf(missing("helm"))("tells a password that a chart makes up from one that changes", async () => {
  const release = (values) => ({
    "helm/app/Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n",
    "helm/app/templates/a.yaml":
      "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  a: x{{ randAlpha 20 }}\n  b: x{{ .Values.b | default (randAlpha 20) }}\n",
    "values/prod/us/mc01/app.yaml": values,
  });
  const { text } = await diffOf(release({ b: "chosen" }), release({ b: "" }));
  expect(text).toMatch(
    /each render: 1 field of Secret app\/a\n +Secret app\/a\n +~ stringData.b: \(hidden\)\n\n1 change/,
  );
});

describe.skipIf(missing("helm")).each(["rendered", "helm"])("findings under %s delivery", (delivery) => {
  const template = `{{- range $name, $image := .Values.images }}
---
${JSON.stringify(edited(workload({ image: "{{ $image }}" }), ({ metadata }) => (metadata.name = "{{ $name }}")))}
{{- end }}`.replaceAll('"}}', '"} }');
  const config = (values) =>
    `git: {repo: "https://git.example.com/fleet.git"}\nargocd: {delivery: ${delivery}}\npolicy: {rules: {container-not-hardened: warning}}\napps:\n  web:\n    chart: {helm: ./chart}\n    values: ${values}\n`;

  it("are those that the change brings, on the clusters that it brings them to", async () => {
    const dir = project({
      "chart/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
      "chart/templates/a.yaml": template,
      "config/defaults.yaml": config("{images: {old: 'example.com/a:1.0'}, slip: 1}"),
      "config/prod/us.yaml": { clusters: { mc01: {}, mc02: {} } },
    });
    git(dir, "init");
    await publish(join(dir, "dist"), (await compile(dir)).files, {});
    commit(dir);
    const diff = async () => {
      const found = await diffProject(dir, "HEAD");
      return { ...formats(found.diff), stderr: found.warnings.map(({ message }) => message) };
    };
    const { findings, earlierFindings } = await diff();
    expect([findings, earlierFindings > 0]).toEqual([[], true]);

    writeTree(dir, {
      "config/defaults.yaml": config("{images: {old: 'example.com/a:1.1'}, slip: 2, typo: 1}"),
      "config/prod/us.yaml":
        "clusters: {mc01: {}, mc02: {apps: {web: {values: {images: {fresh: 'example.com/b:1.0'}}}}}}",
    });
    const found = await diff();
    expect(found.earlierFindings).toBe(earlierFindings);
    expect(
      new Set(found.findings.map(({ object, message, targets }) => `${object || message} ${targets.length}`)),
    ).toEqual(new Set(["Deployment web/fresh 1", "web: the chart web never reads typo 2"]));
    expect(found.stderr).toEqual([]);
    expect(found.text).toMatch(/^New findings\n[^]*Deployment web\/fresh .*\[container-not-hardened\]/);
  });
});
