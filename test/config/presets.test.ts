// Presets, layers in several files and lists that merge.
import { Ajv } from "ajv";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { formatProblem } from "../../src/base/problem.js";
import { Project } from "../../src/base/project.js";
import { generatedFiles } from "../../src/compile/generated/files.js";
import { resolveFleet } from "../../src/compile/resolve.js";
import { diffProject } from "../../src/diff/inputs.js";
import { explainApp } from "../../src/inventory/explain.js";
import { describeOrigin } from "../../src/inventory/explanation.js";
import { positionOf } from "../../src/model/layer.js";
import { setValues } from "../../src/promote/set.js";
import { demoChart, under } from "../sources/fleet.js";
import { readTree, writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { missing, program } from "../support/programs.js";
import { project } from "../support/project.js";

const SHOP = "config/defaults.d/shop.yaml";
const IN_PRODUCTION = "config/production/defaults.d/shop.yaml";
const FILES = {
  ...under("service", demoChart({ "values.yaml": "# The ports that it opens.\nports: [80, 443]\n" })),
  "config/defaults.yaml": `git: {repo: "https://git.example.com/fleet.git"}
presets:
  service:
    chart: {helm: ./service}
    namespace: apps
    argocd: {annotations: {imageTag: "\${fleet.vars.tag}"}}
    values:
      image: {repository: "example.com/\${fleet.app}", tag: "\${fleet.vars.tag}"}
      env:
        - {name: REGION, value: "\${fleet.region}"}
        - {name: LEVEL, value: info}
`,
  [SHOP]: "apps:\n  shop: {extends: service, vars: {tag: v12}}\n",
  [IN_PRODUCTION]: `apps:
  shop:
    vars: {tag: v11}
    values:
      env:
        $remove: [REGION]
        $merge:
          - {name: CACHE, value: "on"}
`,
  "config/production/us.yaml": "clusters: {a: {}}\n",
  "config/staging/us.yaml": "clusters: {a: {}}\n",
};

async function resolved(files = {}) {
  const problems = [];
  const { apps } = await resolveFleet(project({ ...FILES, ...files }), {}, problems);
  const on = (environment) => apps.find(({ cluster }) => cluster.environment === environment);
  return {
    production: on("production"),
    staging: on("staging"),
    problems: problems.map((one) => formatProblem(one)),
  };
}

describe.skipIf(missing("helm"))("a hundred apps on one chart", () => {
  beforeEach(() => (vi.stubEnv("FLEETC_HELM", program("helm")), vi.unstubAllEnvs));

  test("an app gets its preset, with its own name and variables, and a layer changes the list", async () => {
    const { production, staging, problems } = await resolved();
    expect([problems, production.namespace, production.settings.argocd.annotations]).toEqual([
      [],
      "apps",
      { imageTag: "v11" },
    ]);
    expect(production.values).toEqual({
      image: { repository: "example.com/shop", tag: "v11" },
      env: [
        { name: "LEVEL", value: "info" },
        { name: "CACHE", value: "on" },
      ],
    });
    expect(staging.values).toMatchObject({
      image: { tag: "v12" },
      env: [{ name: "REGION", value: "us" }, { name: "LEVEL" }],
    });
  });

  test("each value and each item keeps its line", async () => {
    const { production } = await resolved();
    expect(positionOf(production.valueLayers, ["env", 0, "value"])).toMatchObject({
      file: "config/defaults.yaml",
      line: 11,
    });
    expect(explainApp(production).values.map(({ key, setBy }) => `${key} ${describeOrigin(setBy)}`)).toEqual([
      `env ${IN_PRODUCTION}:5, [0] config/defaults.yaml:11, [1] ${IN_PRODUCTION}:8`,
      "image.repository config/defaults.yaml:8",
      "image.tag config/defaults.yaml:8",
      "ports service/values.yaml:2",
    ]);
  });

  test("later presets win over earlier ones, and an app's own keys over a preset's in any layer", async () => {
    const { production } = await resolved({
      [SHOP]: "apps: {shop: {extends: [large, public], vars: {tag: v1}, values: {own: app}}}",
      "config/defaults.d/more.yaml":
        "presets: {large: {extends: service, namespace: large, values: {by: large}}, public: {extends: service, values: {by: public}}}",
      "config/production/us.yaml":
        "presets: {large: {values: {by: region, own: region, only: region}}}\nclusters: {a: {}}",
    });
    expect([production.namespace, production.values]).toMatchObject([
      "large",
      { by: "public", own: "app", only: "region" },
    ]);
  });

  test.each([
    ["the chart's defaults", "{ports: {$merge: [8080], $remove: [80]}}", { ports: [443, 8080] }],
    [
      "an item",
      "{env: {$merge: [{name: LEVEL, value: null, from: a}]}}",
      {
        env: [
          { name: "REGION", value: "us" },
          { name: "LEVEL", from: "a" },
        ],
      },
    ],
    ["nothing", "{more: {$merge: [a]}}", { more: ["a"] }],
    [
      "a list within an item of a file",
      "{pods: {$merge: [{name: a, args: {$merge: [two]}}]}}",
      { pods: [{ name: "a", args: ["one", "two"] }] },
    ],
  ])("a list merges into %s", async (_, values, expected) => {
    const { staging } = await resolved({
      "values.yaml": "pods: [{name: a, args: [one]}]",
      "config/staging/defaults.yaml": `apps: {shop: {valuesFiles: [values.yaml], values: ${values}}}`,
    });
    for (const [key, value] of Object.entries(expected)) expect(staging.values[key]).toEqual(value);
  });

  test("a setting's list merges too", async () => {
    const patch = (name) => `{target: {kind: ConfigMap}, merge: {data: {${name}: a}}}`;
    const { staging } = await resolved({
      "config/defaults.d/more.yaml": `presets: {service: {patches: [${patch("first")}]}}`,
      "config/staging/defaults.yaml": `apps: {shop: {patches: {$merge: [${patch("second")}]}}}`,
    });
    expect(staging.settings.patches.map(({ merge }) => merge.data)).toEqual([
      { first: "a" },
      { second: "a" },
    ]);
  });

  test.each([
    [
      { [SHOP]: "apps: {shop: {extends: servise}}" },
      /^config\/defaults.d\/shop.yaml:1:15: .* names the preset servise[^]*"service"/,
    ],
    [
      { "config/defaults.d/x.yaml": "presets: {service: {extends: b}, b: {extends: service}}" },
      /cycle: service → b → service/,
    ],
    [
      { "config/defaults.d/x.yaml": "apps: {shop: {vars: {tag: v2}}}" },
      /^config\/defaults.d\/x.yaml:1:27: apps.shop.vars.tag is also set at config\/defaults.d\/shop.yaml:2/,
    ],
    [
      { [IN_PRODUCTION]: "apps: {shop: {values: {env: {$remove: [REGOIN]}}}}" },
      /shop.yaml:1:40: env inherits no item REGOIN[^]*"REGION"/,
    ],
    [
      { [IN_PRODUCTION]: "apps: {shop: {values: {image: {$merge: [a]}}}}" },
      /image inherits a value that is no list/,
    ],
    [
      { "config/defaults.d/x.yaml": "presets: {service: {namespase: a}}" },
      /presets.service.namespase is not a known key/,
    ],
    [{ "config/defaults.d/x.yaml": "role: ${fleet.app}" }, /role uses \$\{fleet.app\} outside an app/],
  ])("refuses %j", async (files, said) => {
    expect((await resolved(files)).problems).toContainEqual(expect.stringMatching(said));
  });

  test.each([
    ["vars.tag=v42", "production", { [IN_PRODUCTION]: FILES[IN_PRODUCTION].replace("v11", "v42") }],
    ["image.tag=v42", "staging", { [SHOP]: FILES[SHOP].replace("v12", "v42") }],
    ["env[1].value=off", "production", { [IN_PRODUCTION]: FILES[IN_PRODUCTION].replace('"on"', '"off"') }],
    [
      "image.repository=b",
      undefined,
      { [SHOP]: FILES[SHOP].replace("v12}", "v12}, values: {image: {repository: b}}") },
    ],
  ])("set %s in %s edits the app's own file", async (item, environment, expected) => {
    const dir = project(FILES);
    await setValues(new Project(dir), "shop", [item], { only: environment && [[environment]] });
    expect(Object.fromEntries(Object.entries(readTree(dir)).filter(([path]) => path in FILES))).toEqual({
      ...FILES,
      ...expected,
    });
  });

  test("diff names the line that keeps an edit from a cluster, and is silent where the list merges", async () => {
    const dir = project({ ...FILES, "config/staging/defaults.yaml": "apps: {shop: {values: {env: []}}}" });
    git(dir, "init");
    commit(dir);
    writeTree(dir, {
      "config/defaults.yaml": `${FILES["config/defaults.yaml"]}        - {name: NEW, value: a}\n`,
    });
    const { warnings } = (await diffProject(dir, "HEAD")).diff;
    expect(warnings.filter(({ id }) => id === "list-replaced")).toMatchObject([
      {
        target: "staging/us/a",
        message: expect.stringContaining("config/staging/defaults.yaml:1 replaces that list"),
      },
    ]);
  });

  test("the editor's schema offers a Helm chart's values through extends, and takes these files", async () => {
    const schema = JSON.parse((await generatedFiles(new Project(project(FILES)))).get("config.schema.json"));
    expect(schema.definitions["values-helm.0"].properties.ports.description).toBe("The ports that it opens.");
    const { apps, presets } = schema.definitions.cluster.properties;
    for (const user of [apps.properties.shop, presets.properties.service])
      expect(JSON.stringify(user)).toContain("values-helm.0");
    const isValid = new Ajv({ strict: false }).compile(schema);
    expect(
      Object.keys(FILES).filter((path) => path.startsWith("config/") && !isValid(parse(FILES[path]))),
    ).toEqual([]);
  });
});
