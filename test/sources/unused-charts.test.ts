import { expect, it, onTestFinished, vi } from "vitest";
import { compile } from "../../src/compile/compile.js";
import { missing, PATH } from "../support/programs.js";
import { project } from "../support/project.js";
import { fleet } from "./fleet.js";

const TYPED = `import * as f from "fleetc";
export default f.defineConcreteChart({ description: "", build() {} });`;
const helmChart = (name, more = "") => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${more}`;

async function unused(apps, files, options) {
  const { warnings } = await compile(project({ ...fleet(apps), ...files }), options);
  return warnings
    .filter(({ message }) => message.startsWith("no app uses"))
    .map(({ at, message }) => `${at.file}: ${message}`);
}

it("names the charts that no app uses, in a run of the whole fleet", async () => {
  const files = {
    "charts/a/chart.ts": TYPED,
    "charts/b/Chart.yaml": helmChart("b"),
    "charts/shared/names.ts": "",
  };
  expect(await unused({}, files)).toEqual(["charts/a/chart.ts: no app uses charts/a, charts/b"]);
  expect(await unused({}, files, { only: [["test"]] })).toEqual([]);
  const off = { a: { enabled: false }, other: { enabled: false, chart: { helm: "./charts/b/" } } };
  expect(await unused(off, files)).toEqual([]);
});

it("counts a chart that another one imports as used", async () => {
  const files = {
    "charts/a/chart.ts": TYPED,
    "charts/b/chart.ts": 'export { default } from "../a/chart.js";',
  };
  expect(await unused({ b: {} }, files)).toEqual([]);
});

it.skipIf(missing("helm"))("counts a dependency as used", async () => {
  vi.stubEnv("PATH", PATH);
  onTestFinished(() => void vi.unstubAllEnvs());
  const needs = "dependencies: [{name: common, version: 1.0.0, repository: file://../common}]";
  const files = {
    "charts/web/Chart.yaml": helmChart("web", needs),
    "charts/common/Chart.yaml": helmChart("common"),
  };
  expect(await unused({ web: { chart: { helm: "charts/web" } } }, files)).toEqual([]);
});
