import { expect, test } from "vitest";
import { echo, fleetFiles } from "../argocd/support.js";
import { compiled, refused } from "../support/project.js";

const CHART = `import * as f from "fleetc";
export default f.defineConcreteChart({
  description: "Holds an Application.",
  build: (chart, { name, namespace = "argocd", group = "argoproj.io" }) =>
    f.manifest(chart, {
      apiVersion: group + "/v1alpha1",
      kind: "Application",
      metadata: { name, namespace },
      spec: { project: "default", destination: { name: "in-cluster" } },
    }),
});`;

/** Two clusters run the app `api`, and `wrapper`, whose entry is line 2 of config/test/defaults.yaml. */
function wrapping(values, { wrapper = {}, api = {}, ...settings } = {}) {
  const clusters = { a: { role: "management" }, b: { role: "management" } };
  return {
    ...fleetFiles({ "test/one": { clusters, apps: { api: echo({}, api) }, ...settings } }),
    "charts/wrapper/chart.ts": CHART,
    "config/test/defaults.yaml": `apps:\n  wrapper: ${JSON.stringify({ values, ...wrapper })}\n`,
  };
}

const NESTED = "an Application in the chart of wrapper";

test.each([
  ["api", `the Application for api and ${NESTED} are both named api`],
  ["wrapper", `the Application for wrapper and ${NESTED} are both named wrapper`],
  ["fleet.test.one", `the root Application of test/one and ${NESTED} are both named fleet.test.one`],
  ["a".repeat(64), `the name of ${NESTED} has 64 characters: ${"a".repeat(64)}`],
])("a chart's Application named %s is reported once for all clusters", async (name, message) => {
  expect(await refused(wrapping({ name }))).toMatchObject([
    {
      rule: "application-name",
      message,
      at: { file: "config/test/defaults.yaml", line: 2 },
      clusters: ["test/one/a", "test/one/b"],
    },
  ]);
});

test("a decommissioned app still has its name", async () => {
  const problems = await refused(wrapping({ name: "api" }, { api: { decommission: true } }));
  expect(problems).toMatchObject([{ rule: "application-name" }]);
});

test.each([
  ["a name of 63 characters", { name: "a".repeat(63) }, {}],
  ["another namespace", { name: "api", namespace: "team" }, {}],
  ["another project's kind of the same name", { name: "api", group: "example.com" }, {}],
  [
    "the app's name on a hub, where that is not its Application's",
    { name: "api" },
    { argocd: { topology: "hub" } },
  ],
  ["a suppression", { name: "api" }, { wrapper: { suppress: { "application-name": "Being moved." } } }],
])("%s is no finding", async (_, values, settings) => {
  expect(await compiled(wrapping(values, settings))).toHaveProperty(["apps/test/one/a/wrapper.yaml"]);
});
