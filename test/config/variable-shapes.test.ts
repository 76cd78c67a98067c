// A variable that stands for a map or a list gives what the same lines give when they are written out.
import { describe, expect, test } from "vitest";
import { formatProblem } from "../../src/base/problem.js";
import { ECHO_OFF, fleetFiles } from "../argocd/support.js";
import { configMap } from "../sources/fleet.js";
import { fleetc } from "../support/processes.js";
import { compiled, problemsOf, project, refused } from "../support/project.js";

const fleet = (defaults, more = {}) => ({
  ...fleetFiles({}),
  "config/defaults.yaml": `${defaults}\ngit: {repo: https://git.example.com/fleet.git}\n`,
  "config/test/one.yaml": "clusters: {a: {}}",
  "values.yaml": "data: {from: file}",
  "plain/a.yaml": configMap("a", "{old: x, kept: z}"),
  ...more,
});
const messages = async (files) => (await problemsOf(files)).map((problem) => formatProblem(problem));
const patched = (patches) => `apps: {plain: {chart: {manifests: ./plain}, patches: ${patches}}}`;

test.each([
  ["a map in values", "apps: {echo: {values: {data: HERE}}}", "{version: 1.10, id: 007}"],
  ["an app's values", "apps: {echo: {values: HERE}}", "{data: {version: 1.10}}"],
  ["an app", "apps: {echo: HERE}", "{namespace: other, values: {data: {version: 1.10}}}"],
  ["all apps", "apps: HERE", "{echo: {values: {data: {a: b}}}}"],
  ["files of values", "apps: {echo: {valuesFiles: HERE}}", "[values.yaml]"],
  ["patches", patched("HERE"), "[{target: {kind: ConfigMap}, merge: {data: {old: null}}}]"],
  ["a setting", "kubernetes: HERE\napps: {echo: {}}", "{version: 1.30}"],
])("a variable can stand for %s", async (_, config, value) => {
  const through = `vars: {v: ${value}}\n${config.replace("HERE", () => "'${fleet.vars.v}'")}`;
  expect(await compiled(fleet(through))).toEqual(await compiled(fleet(config.replace("HERE", value))));
});

test("a number keeps its characters through another variable, and an id its zero", async () => {
  const dist = await compiled(
    fleet(
      "vars: {a: {v: 1.10}, b: '${fleet.vars.a}', id: 012345670001}\n" +
        "files: {x.json: {tag: 'v${fleet.vars.b.v}', id: '${fleet.vars.id}', own: 000000000019}}",
    ),
  );
  const expected = { tag: "v1.10", id: "012345670001", own: "000000000019" };
  expect(JSON.parse(dist["files/test/one/a/x.json"])).toEqual(expected);
});

test.each([
  ["apps: {echo: {values: {data: {a: '${fleet.region'}}}}", /:1:\d+: \$\{fleet.region is not closed/],
  ["apps: {echo: {values: '${fleet.vars.v}'}}", /:1:\d+: apps.echo.values uses .* not set/],
  ["apps: {echo: {values: '${fleet.vars.v}'}}\nvars: {v: 3}", /:1:\d+: apps.echo.values must be a map/],
  ["apps: {echo: {values: '${fleet.vars.v}'}}\nvars: {v: {dta: {}}}", /:1:\d+: apps.echo.values.dta /],
  ["apps: {echo: {valuesFiles: [plain]}}", /defaults.yaml:1:\d+: .*plain, which is not a file/],
])("%s is refused at its line", async (config, message) => {
  expect(await messages(fleet(config))).toEqual([expect.stringMatching(message)]);
});

describe("a credential", () => {
  const TOKEN = `ghp_${"a1B2".repeat(9)}`;

  test.each([
    [`files: {x.json: {a: ${TOKEN}}}`, /:1:\d+: files\["x.json"\].a holds a token/],
    ["files: {x.json: {password: sesame-one}}", /warning: files.*password looks like a credential/],
    ["vars: {dbPassword: sesame-one}", /warning: vars.dbPassword looks like a credential/],
    [
      patched("[{target: {kind: ConfigMap}, merge: {data: {password: sesame-one}}}]"),
      /warning: .*merge.data.password/,
    ],
    [
      patched("[{target: {kind: ConfigMap}, json: [{op: add, path: /data/token, value: sesame-one}]}]"),
      /warning: .*json\[0\].value/,
    ],
  ])("is flagged in %s", async (config, message) => {
    const found = await messages(fleet(config, ECHO_OFF));
    expect(found).toEqual([expect.stringMatching(message)]);
    expect(found.join()).not.toMatch(/sesame|ghp_/);
  });

  test("is hidden by explain wherever a variable carries it, and a key may name a setting", async () => {
    const data = "{dsn2: 'pw=${fleet.vars.dbPassword}', password: '${fleet.vars.x}'}";
    const vars = "vars: {dbPassword: sesame-one, x: sesame-two}";
    const cwd = project(fleet(`${vars}\napps: {echo: {namespace: other, values: {data: ${data}}}}`));
    const { stdout } = await fleetc(["explain", "test/one/a"], { cwd });
    expect(stdout).toContain('data.dsn2: "(hidden)"');
    expect(stdout).not.toContain("sesame");
    const setting = await fleetc(["explain", "test/one/a", "echo", "namespace"], { cwd });
    expect(setting.stdout).toContain('namespace: "other"');
  });
});

test.each([
  ["text", (name) => `${name}${name}`],
  ["a list", (name) => [name, name]],
])("variables that double as %s are refused at their line, past the limit", async (_, double) => {
  const steps = Array.from({ length: 40 }, (_, index) => [
    `v${index + 1}`,
    double(`\${fleet.vars.v${index}}`),
  ]);
  const problems = await refused({
    "config/defaults.yaml": {
      files: { "a.json": { k: "${fleet.vars.v40}" } },
      vars: { v0: "x", ...Object.fromEntries(steps) },
      git: { repo: "file:///r" },
    },
    "config/test/one.yaml": "clusters: {a: {}}",
  });
  expect(problems).toMatchObject([
    { at: { line: 3 }, message: expect.stringContaining("past the limit of 1000000 values") },
  ]);
});
