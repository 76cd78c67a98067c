import { beforeEach, describe, expect, test, vi } from "vitest";
import { formatPath } from "../../src/base/json.js";
import { explainApp } from "../../src/inventory/explain.js";
import { unreadValues } from "../../src/helm/unread-values.js";
import { pathWith } from "../support/chart-repository.js";
import { missing } from "../support/programs.js";
import { problemsOf } from "../support/project.js";
import { appOf, configMap, demoChart, under, valuesSeen, vendored } from "../sources/fleet.js";

function unread(template, values, more = {}) {
  const files = {
    "Chart.yaml": "name: demo",
    "values.yaml": "image: {tag: v1}",
    "templates/a.yaml": template,
    ...more,
  };
  const bytes = new Map(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)]));
  return unreadValues(bytes, values).map(({ path, likely }) =>
    [formatPath(path), likely].filter(Boolean).join(" → "),
  );
}

test.each([
  ["{{ .Values.replicas }}", { replica: 1, other: { a: 1 } }, ["replica → replicas", "other"]],
  ["{{ $.Values.image.tag }}", { image: { tga: 1 } }, ["image.tga"]],
  ["{{ with .Values.image }}{{ .tag }}{{ end }}", { image: { tags: 1 } }, ["image.tags → tag"]],
  ['{{ index .Values "a-b" "c" }}', { "a-b": { c: 1, other: 1 } }, ["a-b.other"]],
  ["{{ toYaml .Values.image }}", { image: { anything: 1, tags: 1 } }, []],
  ["{{ range $k, $v := .Values.env }}{{ end }}", { env: { A: 1 } }, []],
  ["{{ $v := .Values }}{{ $v.port }}", { port: 1 }, []],
  ["{{ (.Values.a).b }}", { a: { b: 1 } }, []],
  ["{{ toYaml .Values | sha256sum }}", { any: 1 }, []],
  ["{{ index .Values $name }}", { any: 1 }, []],
  ["{{ tpl .Values.text . }}", { text: "{{ .Values.inner }}", inner: 1 }, []],
])("%s with %j leaves %j unread", (template, values, expected) => {
  expect(unread(template, values)).toEqual(expected);
});

test("a dependency reads the keys under its alias, and Helm its condition", () => {
  const files = {
    "Chart.yaml": "name: demo\ndependencies: [{name: db, alias: store, condition: store.enabled}]",
    ...under("charts/db", {
      "Chart.yaml": "name: db",
      "templates/a.yaml": "{{ .Values.size }}{{ .Values.global.zone }}",
    }),
  };
  const values = { store: { enabled: true, size: 1, sizes: 1 }, global: { zone: "a" }, db: { size: 1 } };
  expect(unread("", values, files)).toEqual(["store.sizes → size", "db"]);
});

describe.skipIf(missing("helm"))("a team's own chart", () => {
  beforeEach(() => {
    vi.stubEnv("PATH", pathWith());
    return vi.unstubAllEnvs;
  });

  test("gets global beneath its own values, and explain starts from its values.yaml", async () => {
    const global = { zone: "fleet", name: "${fleet.cluster}" };
    const clusters = { one: { global: { zone: "cluster" } } };
    const chart = demoChart({ "values.yaml": "greeting: hello\nsize: 1\n" });
    const app = await appOf(
      vendored(chart, "    values: {size: 2, global: {zone: app}}", { global, clusters }),
    );
    expect(valuesSeen(app)).toEqual({ greeting: "hello", size: 2, global: { zone: "app", name: "one" } });
    const explained = Object.fromEntries(explainApp(app).values.map((one) => [one.key, one]));
    expect(explained.greeting).toMatchObject({
      value: "hello",
      setBy: { file: "vendor/demo/values.yaml", line: 1 },
    });
    expect(explained.size).toMatchObject({
      value: 2,
      overrides: [{ file: "vendor/demo/values.yaml", line: 2, value: 1 }],
    });
  });

  test("refuses a misspelt key, but not of the fleet's global", async () => {
    const chart = demoChart({ "templates/values.yaml": configMap("a", "{a: {{ .Values.greeting }}}") });
    expect(
      await problemsOf(vendored(chart, "    values: {greting: hi}", { global: { zone: "a" } })),
    ).toMatchObject([
      {
        rule: "value-misspelt",
        severity: "error",
        at: { line: 4, column: 14 },
        remedy: 'Did you mean "greeting"?',
      },
    ]);
  });
});
