// Where Helm succeeds with something else than was meant.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { compile } from "../../src/compile/compile.js";
import { appOf, configMap, demoChart, errorsOf, under, valuesSeen, vendored } from "../sources/fleet.js";
import { folder } from "../support/files.js";
import { HELMS } from "../support/helm.js";
import { missing, program } from "../support/programs.js";
import { problemsOf, project } from "../support/project.js";

/** The values start on line 5. */
const given = (chart, values, settings) =>
  vendored(chart, `    values:\n${values.replace(/^/gm, "      ")}`, settings);
const withStore = (entry, files) => ({
  ...demoChart({}, { dependencies: [{ name: "store", version: "1.0.0", ...entry }] }),
  ...under("charts/store", demoChart(files, { name: "store" })),
});
const at = (line, file = "config/defaults.yaml") => ({ file, line });

describe.skipIf(missing(...HELMS)).each(HELMS)("with %s", (helm) => {
  beforeEach(() => (vi.stubEnv("FLEETC_HELM", program(helm)), vi.unstubAllEnvs));

  test("a number whose text changes on its way into a string is refused at its line", async () => {
    const fields = ["a", "b", "c", "d", "e", "f[0]"];
    const printed =
      "web:{{ .Values.a }} {{ .Values.b }} {{ .Values.c }} {{ .Values.d }} {{ .Values.e }} {{ first .Values.f }}";
    const chart = demoChart({ "templates/values.yaml": configMap("image", `{a: "${printed}"}`) });
    const values = "a: 1.10\nb: 7304918\nc: 4821e07\nd: 012345670123\ne: ${fleet.vars.tag}\nf: [0644]";
    const files = given(chart, values);
    files["config/defaults.yaml"] += "vars: {tag: 2.20}\n";
    expect(await problemsOf(files)).toMatchObject(
      fields.map((field, index) => ({
        rule: "number-misprinted",
        severity: "error",
        at: at(5 + index),
        message: expect.stringContaining(`values.${field} is read as a number`),
      })),
    );
  });

  test("a number that stays one, or keeps its text, or is the chart's default, is left alone", async () => {
    const pod = `{apiVersion: v1, kind: Pod, metadata: {name: p, annotations: {by: "chance 420"}}, spec: {
      containers: [{name: c, image: c}], volumes: [{name: v, configMap: {name: image, defaultMode: {{ .Values.mode }} }}]}}`;
    const data = `{a: "{{ int .Values.size }} {{ .Values.limit }} {{ gt .Values.ratio 1.0 }}", b: {{ toYaml .Values.file | quote }} }`;
    const chart = demoChart({
      "values.yaml": "limit: 5000000\n",
      "templates/values.yaml": configMap("image", data),
      "templates/pod.yaml": pod,
    });
    const values = "size: 2000000\nmode: 0644\nratio: 0.750\nfile: {rate: 1.0, share: 0.50}";
    expect((await problemsOf(given(chart, values))).map(({ message }) => message)).toEqual([]);
  });

  test('a condition of "false" is false, and one that is no boolean is refused at its line', async () => {
    const chart = withStore({ condition: "store.enabled", tags: ["back"] });
    expect((await appOf(given(chart, 'store: {enabled: "false"}'))).objects).toHaveLength(1);
    expect(await problemsOf(given(chart, "store: {enabled: never}\ntags: {back: 0}"))).toMatchObject([
      {
        rule: "condition-not-boolean",
        severity: "error",
        at: at(5),
        message: expect.stringContaining("store.enabled is a dependency's condition"),
      },
      { rule: "condition-not-boolean", at: at(6), message: expect.stringContaining("tags.back") },
    ]);
  });

  test.each([
    ["persistance", "value-misspelt", "error"],
    ["Persistence", "value-misspelt", "error"],
    ["persistnece", "value-misspelt", "error"],
    ["ipv6", "value-unused", "warning"],
    ["storage", "value-unused", "warning"],
  ])("the key %s is %s", async (key, rule, severity) => {
    const reads = configMap("a", '{a: "{{ .Values.persistence }} {{ .Values.ipv4 }}"}');
    const problems = await problemsOf(given(demoChart({ "templates/values.yaml": reads }), `${key}: x`));
    expect(problems.filter((one) => one.rule.startsWith("value"))).toMatchObject([
      { rule, severity, at: at(5) },
    ]);
  });

  test("a key twice is refused in the chart's values.yaml, and is a warning in what it renders", async () => {
    const chart = demoChart({
      "values.yaml": "a: 1\na: 2\n",
      "templates/b.yaml": configMap("b", "{k: x, k: z}"),
    });
    expect(await problemsOf(vendored(chart))).toMatchObject([
      { rule: "duplicate-key", severity: "warning", message: expect.stringContaining("templates/b.yaml") },
      { rule: "duplicate-key", severity: "error", at: at(2, "vendor/demo/values.yaml") },
    ]);
  });

  test("a submodule that is not checked out is refused, and can be suppressed", async () => {
    const problems = async (lines) => {
      const dir = project({
        ...vendored(demoChart(), lines),
        ".gitmodules": "path = vendor/demo/templates/more\n",
      });
      mkdirSync(join(dir, "vendor/demo/templates/more"));
      return compile(dir).then(
        ({ warnings }) => warnings,
        (thrown) => thrown.problems,
      );
    };
    expect(await problems("")).toMatchObject([{ rule: "submodule-missing", severity: "error" }]);
    expect(await problems("    suppress: {submodule-missing: It holds only docs.}")).toEqual([]);
  });

  test.each([
    ["2.0.0", 1],
    ["^2", 1],
    [">=0.9, !=1.0.0", 1],
    [">=0.9, !=1.1.0", 0],
    ["1.x", 0],
  ])("charts/ holding 1.0.0 where Chart.yaml asks for %s gives %i finding", async (version, amount) => {
    const finding = { rule: "dependency-version", at: { file: "vendor/demo/Chart.yaml", line: 5 } };
    expect(await problemsOf(vendored(withStore({ version })))).toMatchObject(Array(amount).fill(finding));
  });

  test("Helm's other warnings are passed on, without the value that they quote", async () => {
    const chart = withStore(
      {},
      {
        "values.yaml": "login: {password: hunter2hunter2}",
        "templates/hook.yaml":
          "{apiVersion: v1, kind: ConfigMap, metadata: {name: h, annotations: {helm.sh/hook: sometime}}}",
      },
    );
    const problems = await problemsOf(given(chart, "store: {login: none}"));
    expect(problems).toMatchObject([
      {
        rule: "helm-warning",
        at: at(3),
        message: expect.stringMatching(/Helm warns: skipping unknown hook.*sometime/),
      },
      {
        rule: "helm-warning",
        at: at(5),
        message: expect.stringMatching(/cannot overwrite table with non table for demo.store.login$/),
      },
    ]);
  });

  test("null removes a key that only an earlier layer set, and one of the chart's defaults", async () => {
    const chart = withStore({}, { "values.yaml": "notes: {chart: 1, both: 1}" });
    const later = { store: { notes: { chart: null, both: null, layer: null } }, greeting: null };
    const files = given(chart, "store: {notes: {both: 2, layer: 2, kept: 2}}\ngreeting: hi", {
      clusters: { one: { apps: { app: { values: later } } } },
    });
    const app = await appOf(files);
    expect(valuesSeen(app)).toEqual({ global: {}, notes: { kept: 2 } });
    expect(app.helmValues).toEqual({
      store: { notes: { chart: null, both: null, kept: 2 } },
      greeting: null,
    });
  });

  test("helm.version refuses another Helm, and says how to get the right one", async () => {
    const [right, wrong] = helm === "helm3" ? ["3.19", "3.1"] : ["4", "3.19"];
    expect(await problemsOf(vendored(demoChart(), "", { helm: { version: right } }))).toEqual([]);
    expect(await errorsOf(vendored(demoChart(), "", { helm: { version: wrong } }))).toEqual([
      expect.stringMatching(
        /^config\/defaults.yaml:8:3: helm.version is 3.19?, but .* is Helm \d[^]*FLEETC_HELM/,
      ),
    ]);
  });
});

describe.skipIf(missing("helm"))("a dependency's own dependency", () => {
  beforeEach(() => (vi.stubEnv("FLEETC_HELM", program("helm")), vi.unstubAllEnvs));
  const needing = (name) => ({ dependencies: [{ name, version: "1.0.0", repository: `file://../${name}` }] });
  const files = (leaf) => ({
    ...vendored(demoChart({}, needing("middle"))),
    ...under("vendor/middle", demoChart({}, { name: "middle", ...needing("leaf") })),
    ...under("vendor/leaf", demoChart({}, { name: "leaf", ...leaf })),
  });

  test.each([
    ["is left out, as by Helm", "demo}", 2],
    ["is added with nestedDependencies: true", "demo, nestedDependencies: true}", 3],
  ])("%s", async (_, setting, objects) => {
    const all = files();
    all["config/defaults.yaml"] = all["config/defaults.yaml"].replace("demo}", setting);
    const { fleet, warnings } = await compile(project(all));
    expect([fleet.apps[0].objects.length, warnings]).toEqual([objects, []]);
  });

  test.each([
    ["TMPDIR", /the temporary folder .*gone does not exist/],
    ["FLEETC_HELM", /cannot be run as FLEETC_HELM names it/],
  ])("a %s that names nothing is named as the cause", async (name, says) => {
    const dir = project(files());
    vi.stubEnv(name, join(folder(), "gone"));
    await expect(compile(dir)).rejects.toThrow(says);
  });
});
