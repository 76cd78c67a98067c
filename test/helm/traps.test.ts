// Where Helm succeeds with something else than was meant.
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

  test("a number that a template prints with an exponent is found at its line, and one that it does not is not", async () => {
    const chart = demoChart({
      "values.yaml": "limit: 5000000\n",
      "templates/image.yaml": configMap(
        "image",
        '{a: "web:{{ .Values.tag }}", b: "{{ int .Values.size }}", c: "--{{ .Values.limit }}"}',
      ),
    });
    expect(await problemsOf(given(chart, "size: 2000000\ntag: 7304918"))).toMatchObject([
      {
        rule: "number-misprinted",
        at: at(6),
        message: "app: the chart prints the number tag as 7.304918e+06",
      },
      { rule: "number-misprinted", at: at(1, "vendor/demo/values.yaml") },
    ]);
  });

  test("a condition or a tag that is no boolean is found at its line", async () => {
    const chart = withStore({ condition: "store.enabled", tags: ["back"] });
    expect(await problemsOf(given(chart, 'store: {enabled: "false"}\ntags: {back: 0}'))).toMatchObject([
      {
        rule: "condition-not-boolean",
        at: at(5),
        message: expect.stringContaining("store.enabled is a dependency's condition"),
      },
      { rule: "condition-not-boolean", at: at(6), message: expect.stringContaining("tags.back") },
    ]);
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
