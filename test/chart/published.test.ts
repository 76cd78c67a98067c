// What a typed chart needs when strangers install it with Helm.
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { renderChart } from "../../src/testing.js";
import { folder, writeTree } from "../support/files.js";
import { HELMS, helmTemplate, parseObjects } from "../support/helm.js";
import { fleetc, output } from "../support/processes.js";
import { missing, program } from "../support/programs.js";
import { openSample, sampleChart } from "./support.js";

const NO_VALUES = { type: "object", properties: {} };
const projectOf = (body, options, files = {}) => folder({ ...sampleChart(body, options), ...files });
const open = (...parameters) => openSample(projectOf(...parameters));
const helm = (name, ...args) => output(program(name), args, { env: { KUBECONFIG: "/dev/null" } });

describe.skipIf(missing(...HELMS))("in Helm", () => {
  it("a test hook is no disagreement", async () => {
    const cwd = projectOf('configMap(chart, {}, { annotations: { "helm.sh/hook": "test" } });', {
      schema: NO_VALUES,
    });
    expect(await fleetc(["test", "--cases=1"], { cwd })).toMatchObject({ code: 0 });
  });

  it.each(HELMS)("%s: chartInfo and fullName follow aliases and --version", async (name) => {
    const body = "configMap(chart, { ...f.chartInfo }, { name: f.fullName() });";
    const project = projectOf(body, { schema: NO_VALUES, props: 'version: "1.2.3",' });
    expect((await renderChart("sample", { project })).get("ConfigMap").data).toEqual({
      name: "sample",
      version: "1.2.3",
      appVersion: "",
    });

    const dependencies = ["front", "back"].map((alias) => ({ name: "sample", version: "2.0.0", alias }));
    const umbrella = folder({
      "Chart.yaml": JSON.stringify({ apiVersion: "v2", name: "all", version: "1.0.0", dependencies }),
    });
    const { chart } = await openSample(project);
    await helm(
      name,
      "package",
      chart,
      "--version=2.0.0",
      "--app-version=7",
      `--destination=${join(umbrella, "charts")}`,
    );
    const objects = await helmTemplate(umbrella, "", { helm: name, name: "r" });
    expect(objects.map(({ metadata, data }) => [metadata.name, data]).sort()).toEqual(
      ["back", "front"].map((alias) => [`r-${alias}`, { name: alias, version: "2.0.0", appVersion: "7" }]),
    );
  });

  it.each(HELMS)("%s: capabilities are Helm's, and the config's in fleetc", async (name) => {
    const body = `const { has, minor } = f.capabilities;
      configMap(chart, { said: [has("monitoring.coreos.com/v1"), has("apps/v1"), minor >= 31 ? minor : "old"].join() });`;
    const project = projectOf(body, { schema: NO_VALUES });
    const { chart } = await openSample(project);
    for (const [version, apiVersions, said] of [
      ["1.33.2", ["monitoring.coreos.com/v1"], "true,true,33"],
      ["1.29.0", [], "false,true,old"],
    ]) {
      const rendered = await renderChart("sample", {
        project,
        settings: { kubernetes: { version, apiVersions } },
      });
      const flags = [`--kube-version=${version}`, ...apiVersions.map((api) => `--api-versions=${api}`)];
      const [theirs] = parseObjects(await helm(name, "template", "r", chart, ...flags));
      expect([rendered.get("ConfigMap").data.said, theirs.data.said]).toEqual([said, said]);
    }
  });

  it.each(HELMS)("%s: null is absent, for an optional value and in a map", async (name) => {
    const text = { type: "string" };
    const properties = {
      host: text,
      mode: { enum: ["a", "b"] },
      labels: { type: "object", additionalProperties: text },
      items: { type: "array", items: { type: "object", properties: { a: text, b: text } } },
      image: { $ref: "fleetc#/definitions/image" },
    };
    const body =
      'configMap(chart, { all: JSON.stringify([host ?? "none", mode ?? "none", Object.keys(labels ?? {}), items ?? 0]) });';
    const { chart } = await open(body, { schema: { type: "object", properties } });
    const [{ data }] = await helmTemplate(
      chart,
      "{host: null, mode: null, image: null, labels: {a: null, b: c}, items: [{a: null, b: c}]}",
      { helm: name },
    );
    expect(JSON.parse(data.all)).toEqual(["none", "none", ["b"], [{ b: "c" }]]);
    for (const image of ["{repository: null, tag: a}", "{repository: a, tag: null}"])
      await expect(helmTemplate(chart, `image: ${image}`, { helm: name })).rejects.toThrow(/schema/);
  });

  it.each(HELMS)("%s: a number is the same from a file and from --set", async (name) => {
    const integer = { type: "integer" };
    const schema = {
      type: "object",
      required: ["ports", "one"],
      properties: { ports: { type: "array", items: integer }, one: integer },
    };
    const body = `const open = new Set(ports); open.delete(22); open.delete(one);
      const byPort = new Map(ports.map((port) => [port, "x"]));
      configMap(chart, { all: JSON.stringify([[...open], ports.includes(one), ports.indexOf(one), byPort.has(one)]) });`;
    const { chart } = await open(body, { schema });
    const files = folder({ "ports.yaml": "ports: [22, 25000000, 80]", "one.yaml": "one: 25000000" });
    for (const flags of [
      [`--values=${files}/ports.yaml`, "--set=one=25000000"],
      ["--set=ports={22,25000000,80}", `--values=${files}/one.yaml`],
    ]) {
      const [{ data }] = parseObjects(await helm(name, "template", "r", chart, ...flags));
      expect(JSON.parse(data.all)).toEqual([[80], true, 1, true]);
    }
  });

  it("Chart.yaml has the metadata, and templates are named after their objects", async () => {
    const about = {
      kubeVersion: ">=1.29.0-0",
      home: "https://example.com",
      sources: ["https://example.com/src"],
      keywords: ["web"],
      maintainers: [{ name: "Platform team", email: "team@example.com" }],
    };
    const body = `const full = f.fullName();
      for (const step of ["migrate", "seed"]) f.manifest(chart, { apiVersion: "batch/v1", kind: "Job", metadata: { name: \`\${full}-\${step}\` } });
      configMap(chart, {}, { name: tag || full });
      for (const host of hosts) configMap(chart, {}, { name: host.name });`;
    const props = `${JSON.stringify(about).slice(1, -1)},`;
    const { files, chart } = await open(body, { props });
    expect(parse(await helm("helm", "show", "chart", chart))).toMatchObject(about);
    expect(Object.keys(files).filter((path) => /^templates.(?!checks).*yaml$/.test(path))).toEqual(
      ["job-migrate", "job-seed", "configmap", "configmap-hosts"].map((name) => `templates/${name}.yaml`),
    );
    await expect(open("", { props: 'keywords: "web",' })).rejects.toThrow(/keywords "web" is not a list/);
  });

  it("a map with a key that is certain needs no test for being empty", async () => {
    const { files, render } = await open(
      'configMap(chart, {}, { labels: { app: "a", tag, ...labels }, annotations: { tag, ...labels } });',
    );
    expect(files["templates/configmap.yaml"]).not.toMatch(/\$_ := /);
    expect((await render()).get("ConfigMap").metadata).toEqual({
      name: "app",
      namespace: "team",
      labels: { app: "a" },
    });
    expect((await render({ labels: { b: "c" } })).get("ConfigMap").metadata.annotations).toEqual({ b: "c" });
  });

  it("a package that lists fleetc is followed like the chart's own code", async () => {
    const project = projectOf(
      'const role = { verbs: ["get"] }; if (debug) grant(role, name); configMap(chart, { verbs: role.verbs.join() });',
      { imports: 'import { grant } from "helpers";' },
    );
    writeTree(join(project, "node_modules/helpers"), {
      "package.json": JSON.stringify({
        name: "helpers",
        type: "module",
        main: "index.js",
        peerDependencies: { fleetc: "*" },
      }),
      "index.js": 'export { grant } from "./grant.js";',
      "grant.js":
        'import * as f from "fleetc"; export function grant(role, verb) { role.verbs.push(`${verb}-${f.release.name}`); }',
    });
    const { render } = await openSample(project);
    expect((await render()).get("ConfigMap").data.verbs).toBe("get");
    expect((await render({ debug: true })).get("ConfigMap").data.verbs).toBe("get,a-app");
  });
});

it.each([
  ["runs.push(1);\nconfigMap(chart, { runs: `${runs.length}` });", "const runs = [];", /made outside build/],
])("a plain run that differs is blamed on its statement: %s", async (body, imports, remedy) => {
  const project = projectOf(body, { imports, schema: NO_VALUES });
  const { problems } = await renderChart("sample", { project }).catch((thrown) => thrown);
  expect(problems).toMatchObject([{ at: { line: 7 }, remedy: expect.stringMatching(remedy) }]);
});
