// A chart without a fleet: `new`, `test --against` and `package`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { unpackChart } from "../../src/helm/archive.js";
import { renderChart } from "../../src/testing.js";
import { folder, readTree, writeTree } from "../support/files.js";
import { helmTemplate } from "../support/helm.js";
import { fleetc, output } from "../support/processes.js";
import { missing, program } from "../support/programs.js";

const ORIGINAL = {
  "old/Chart.yaml":
    "apiVersion: v2\nname: web\ndescription: A `${web}` server\nversion: 1.2.3\nappVersion: 1.10\nkeywords: [web]\n",
  "old/values.yaml": `\ufeff# -- How many pods run
replicas: 1
log:
  # One of "info" and "debug" */
  level: info
  json: no # Whether to log JSON
podLabels: {}
context: {runAsUser: 1}
host:
`.replaceAll("\n", "\r\n"),
  "old/ci/busy.yaml": "{replicas: 3, context: null, suffix: x}",
  "old/templates/config.yaml": `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}{{ .Values.suffix }}
  labels: {{ toJson .Values.podLabels }}
  annotations: {checksum/config: {{ randAlpha 8 }}}
data:
  all: {{ list .Values.replicas .Values.log.level .Values.context .Chart.AppVersion | toJson | quote }}
`,
};

const BUILD = `const all = JSON.stringify([values.replicas, values.log.level, values.context ?? null, f.chartInfo.appVersion]);
f.manifest(chart, { apiVersion: "v1", kind: "ConfigMap", metadata: { name: f.release.name + (values.suffix ?? "") }, data: { all } });`;

describe.skipIf(missing("helm"))("where there is no config/", () => {
  it("new writes a chart that passes its test, and that Helm renders once it is packaged", async () => {
    const cwd = folder();
    expect((await fleetc(["new", "shop"], { cwd })).code).toBe(0);
    expect(await fleetc(["test", "--cases=3"], { cwd })).toMatchObject({
      code: 0,
      stderr: "1 fixture passed.\n",
    });
    expect(await fleetc(["package", "shop", "--out", "a/b"], { cwd })).toMatchObject({
      code: 0,
      stdout: "a/b/shop-0.1.0.tgz\n",
    });
    const archive = join(cwd, "a/b/shop-0.1.0.tgz");
    const values = join(cwd, "charts/shop/fixtures/default.yaml");
    expect(await output(program("helm"), ["lint", "--strict", archive, "--values", values])).toContain(
      "0 chart(s) failed",
    );
    const objects = await helmTemplate(archive, readFileSync(values, "utf8"));
    expect(objects.map(({ kind }) => kind).sort()).toEqual([
      "ConfigMap",
      "Deployment",
      "Service",
      "ServiceAccount",
    ]);

    const before = readTree(join(cwd, "charts"));
    for (const args of [["shop"], ["../up"], ["other", "--from", "nowhere"]])
      expect((await fleetc(["new", ...args], { cwd })).code, args.join()).toBe(2);
    expect(readTree(join(cwd, "charts"))).toEqual(before);
  });

  it("new --from starts a port, and test --against proves it", async () => {
    const cwd = folder(ORIGINAL);
    const against = (...args) => fleetc(["test", "web", "--against", "old", ...args], { cwd });
    expect((await fleetc(["new", "web", "--from", "old"], { cwd })).code).toBe(0);
    expect(await against()).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("ConfigMap web is only in old"),
    });

    await fleetc(["package", "web"], { cwd });
    const files = unpackChart(readFileSync(join(cwd, "web-1.2.3.tgz")));
    expect(parse(String(files.get("Chart.yaml")))).toMatchObject({
      description: "A `${web}` server",
      appVersion: "1.1",
      keywords: ["web"],
    });
    const valuesFile = String(files.get("values.yaml"));
    expect(parse(valuesFile)).toEqual({
      replicas: 1,
      log: { level: "info", json: false },
      podLabels: {},
      context: { runAsUser: 1 },
    });
    for (const comment of ["How many pods run", 'One of "info" and "debug" */', "Whether to log JSON"])
      expect(valuesFile).toContain(`# ${comment}\n`);

    const chart = readFileSync(join(cwd, "charts/web/chart.ts"), "utf8");
    const misnamed = BUILD.replace("f.release.name", '"other"');
    writeTree(cwd, { "charts/web/chart.ts": chart.replace(/\/\/ templates.*/, misnamed) });
    expect((await against()).stderr).toContain("ConfigMap other is not in old");
    writeTree(cwd, { "charts/web/chart.ts": chart.replace(/\/\/ templates.*/, BUILD) });
    expect(await against()).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^- +checksum\/config: /m),
    });
    expect(await against("--ignore", "checksum/config")).toMatchObject({
      code: 0,
      stderr: "2 fixtures gave the same objects as old.\n",
    });
  });

  it("new --from takes the chart's schema, and writes a tsconfig.json where there is none", async () => {
    const schema = {
      definitions: { port: { type: "integer", minimum: 1, description: "A port." } },
      properties: {
        level: { type: "string", enum: ["info", "debug"] },
        args: { type: ["array", "object"], items: { type: "string" } },
        suffix: { type: ["string", "null"], pattern: "^[a-z]+$" },
        service: {
          type: "object",
          additionalProperties: false,
          properties: { port: { $ref: "#/definitions/port" } },
        },
        hosts: {
          type: "array",
          items: { required: ["name"], properties: { name: { type: "string", default: "a" } } },
        },
      },
    };
    const cwd = folder({
      "old/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}",
      "old/values.yaml": "{level: info, args: {}, suffix: null, service: {port: 80}}",
      "old/values.schema.json": JSON.stringify(schema),
    });
    expect((await fleetc(["new", "web", "--from", "old"], { cwd })).stderr).toContain("and tsconfig.json");
    expect(readFileSync(join(cwd, "charts/web/values.ts"), "utf8")).toContain('.describe("A port.")');
    const accepts = (values) =>
      renderChart("web", { project: cwd, values }).then(
        () => true,
        () => false,
      );
    for (const values of [
      { args: ["-v"] },
      { args: { v: 1 } },
      { suffix: "a" },
      { hosts: [{ name: "b", port: 1 }] },
    ])
      expect(await accepts(values), JSON.stringify(values)).toBe(true);
    for (const values of [
      { level: "loud" },
      { suffix: "A" },
      { service: { port: 0 } },
      { service: { prot: 1 } },
      { hosts: [{}] },
    ])
      expect(await accepts(values), JSON.stringify(values)).toBe(false);

    writeTree(cwd, { "tsconfig.json": "{}" });
    await fleetc(["new", "other", "--from", "old"], { cwd });
    expect(readFileSync(join(cwd, "tsconfig.json"), "utf8")).toBe("{}");
  });

  it("test --against finds and shrinks a difference on generated values, and agrees on a refusal", async () => {
    const chart = (level, limit) => `import * as f from "fleetc"; import { z } from "zod";
      const values = z.object({ debug: z.boolean().default(false), replicas: z.int().default(1), name: z.string().default("a") });
      export default f.chart({ description: "A test.", values, build(chart, { debug, replicas, name }) {
        if (replicas > ${limit}) throw new Error("too many");
        f.manifest(chart, { apiVersion: "v1", kind: "ConfigMap", data: { name, level: debug ? "${level}" : "info" } });
      } });`;
    const cwd = folder({
      "old/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}",
      "old/values.yaml": "{debug: false, replicas: 1, name: a}",
      "old/templates/a.yaml": `{{ if gt (int .Values.replicas) 1 }}{{ fail "one at most" }}{{ end }}
{apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {name: {{ .Values.name }}, level: {{ ternary "debug" "info" .Values.debug }} } }`,
      "charts/web/fixtures/refused.yaml": "replicas: 9",
    });
    const against = (...parts) => {
      writeTree(cwd, { "charts/web/chart.ts": chart(...parts) });
      return fleetc(["test", "web", "--against=old", "--cases=10"], { cwd });
    };
    expect(await against("debug", 1)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("10 generated cases"),
    });
    expect(await against("trace", 1)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^\+ +level: trace[^]*\.yaml\.\ndebug: true\n/m),
    });
    expect(await against("debug", 9)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/old refuses these values: .*one at most/),
    });
  });

  const container = { name: "web", image: "web" };
  const pod = (spec) => ({ apiVersion: "v1", kind: "Pod", spec: { containers: [container], ...spec } });
  const custom = (spec) => ({ apiVersion: "example.com/v1", kind: "Thing", spec });
  const autoscaler = (scaleUp) => ({
    apiVersion: "autoscaling/v2",
    kind: "HorizontalPodAutoscaler",
    spec: { maxReplicas: 2, scaleTargetRef: { kind: "Deployment", name: "web" }, behavior: { scaleUp } },
  });

  it.each([
    ["lists and maps", pod({}), pod({ tolerations: [], nodeSelector: {} }), 0],
    ["resources", pod({ containers: [{ ...container, env: [], resources: { limits: {} } }] }), pod({}), 0],
    ["an affinity", pod({}), pod({ affinity: {} }), 1],
    ["an item", pod({}), pod({ tolerations: [{}] }), 1],
    ["an autoscaler's policies", autoscaler({}), autoscaler({ policies: [] }), 1],
    ["a pod's claims", pod({ resources: {} }), pod({ resources: { claims: [] } }), 1],
    ["a container's claims", pod({}), pod({ containers: [{ ...container, resources: { claims: [] } }] }), 0],
    ["a custom resource's list", custom({}), custom({ rules: [] }), 1],
  ])(
    "test --against counts what is empty only if the server stores it: %s",
    async (_, theirs, ours, code) => {
      const cwd = folder({
        "old/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}",
        "old/templates/object.yaml": JSON.stringify({ ...theirs, metadata: { name: "web" } }, null, 1),
        "charts/web/fixtures/default.yaml": "{}",
        "charts/web/chart.ts": `import * as f from "fleetc";
        import { z } from "zod";
        const build = (chart) => void f.manifest(chart, ${JSON.stringify(ours)});
        export default f.chart({ description: "A test.", values: z.object({}), build });`,
      });
      expect(await fleetc(["test", "web", "--against", "old"], { cwd })).toMatchObject({
        code,
        stderr: expect.stringContaining(code === 0 ? "1 fixture gave" : "differs from old: spec."),
      });
    },
  );
});
