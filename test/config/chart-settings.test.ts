import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, it } from "vitest";
import { Project } from "../../src/base/project.js";
import { generatedFiles } from "../../src/compile/generated/files.js";
import { renderChart } from "../../src/testing.js";
import { fleet, HELM_DELIVERY } from "../sources/fleet.js";
import { writeTree } from "../support/files.js";
import { run } from "../support/processes.js";
import { ROOT } from "../support/programs.js";
import { compiled, problemsOf, project } from "../support/project.js";

const map = (properties, more = {}) => ({ type: "object", properties, ...more });
const OFF = { enabled: false };
const TIER = { type: "string", enum: ["gold", "iron"], default: "iron" };
const SETTINGS = map({
  billing: map({ tier: TIER, code: { type: "string", pattern: "^[0-9]+$", "x-late-bound": true } }),
  aws: map({ bucket: { type: "string" } }),
});

const CHART = `import * as f from "fleetc";
export default f.chart<{ note: string }>({
  description: "Shows its settings.",
  derive: ({ billing, aws }) => ({ note: [billing?.tier, billing?.code, aws.bucket, aws.messaging].join() }),
  build: (chart, { note }) => void f.manifest(chart, { apiVersion: "v1", kind: "ConfigMap", data: { note } }),
});`;

const chart = (name, settings) => ({
  [`charts/${name}/chart.ts`]: CHART,
  [`charts/${name}/values.schema.json`]: JSON.stringify(map({ note: { type: "string" } })),
  ...(settings && { [`charts/${name}/settings.schema.json`]: JSON.stringify(settings, null, 1) }),
});
const withSettings = (text, apps = { meter: {} }) => ({
  ...fleet(apps),
  ...chart("meter", SETTINGS),
  "config/test/defaults.yaml": text,
});

it("gives a chart its settings and their defaults, beside those of other charts", async () => {
  const dist = await compiled(withSettings("billing: {code: 007}\naws: {bucket: logs}\n"));
  expect(dist["clusters/test/us-east-1/one/meter/30_configmap_meter.yaml"]).toContain(
    "iron,007,logs,streams",
  );
});

it("gives them to renderChart too", async () => {
  const options = { project: project(chart("meter", SETTINGS)), settings: { billing: { tier: "gold" } } };
  expect((await renderChart("meter", options)).get("ConfigMap").data.note).toBe("gold,,,streams");
});

it("lets a marked one come from the cluster", async () => {
  const files = {
    ...withSettings("billing: {code: {fromCluster: cost-centre}}\n"),
    ...fleet({ meter: {} }, HELM_DELIVERY),
  };
  expect((await compiled(files))["apps/test/us-east-1/one/meter.yaml"]).toContain("cost-centre");
});

it.each([
  ["billing:\n  teir: gold\n", "billing.teir is not a known key", 'Did you mean "tier"?'],
  ["billing:\n  tier: tin\n", "billing.tier must be", "gold"],
  ["aws:\n  messaging: kafka\n", "aws.messaging must be", "streams"],
  ["billing:\n  tier: {fromCluster: tier}\n", "cannot come from the cluster", "Write the value itself."],
])("refuses %j at its line, though no app has the chart", async (text, message, remedy) => {
  const [problem] = await problemsOf(withSettings(text, {}));
  expect(problem.at).toMatchObject({ file: "config/test/defaults.yaml", line: 2 });
  expect(problem.message).toContain(message);
  expect(problem.message + problem.remedy).toContain(remedy);
});

it.each([
  ["no chart is used", {}, {}],
  [
    "a chart with no settings replaces theirs",
    { ...chart("kube-applier"), ...chart("hyperfleet-operator") },
    { "kube-applier": OFF, "hyperfleet-operator": OFF },
  ],
])("takes the built-in charts' settings where %s", async (_, charts, apps) => {
  const aws = { messaging: "sqs", dynamodb: { deletionProtection: false } };
  const azure = { stamp: "1", cosmos: { account: "fleet" } };
  expect(await problemsOf({ ...fleet(apps, { aws, azure }), ...charts })).toEqual([]);
});

it("lets two charts share a map, and a key that they declare alike", async () => {
  const other = chart("other", map({ billing: map({ tier: TIER, owner: { type: "string" } }) }));
  expect(
    await problemsOf({
      ...withSettings("billing: {owner: me, code: 1}\n", { meter: {}, other: OFF }),
      ...other,
    }),
  ).toEqual([]);
});

it.each([
  [map({ git: map({}) }), "a chart cannot declare git", 4],
  [map({ region: { type: "string" } }), "a chart cannot declare region", 4],
  [map({ aws: map({ accountId: { type: "integer" } }) }), "aws.accountId is already declared", 7],
  [map({ billing: map({ tier: { type: "string" } }) }), "billing.tier is already declared", 7],
  [
    map({ team: { type: "string" } }, { required: ["team"] }),
    "team is required, which would fail every cluster",
    4,
  ],
  [map({ size: { type: "integer", default: "big" } }), "size must be", 4],
  [map({ aws: map({}, { minProperties: 0 }) }), "minProperties would also apply", 4],
  [map({ size: { type: "whole" } }), "the schema is not valid", 1],
  [{ type: "object" }, "lists no settings", 1],
])("refuses the declaration %j", async (settings, message, line) => {
  expect(await problemsOf({ ...withSettings("{}"), ...chart("other", settings) })).toMatchObject([
    { at: { file: "charts/other/settings.schema.json", line }, message: expect.stringContaining(message) },
  ]);
});

it("tells the editor and the type checker of them", async () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: "nodenext",
    types: [],
    paths: { fleetc: [join(ROOT, "lib/index.d.ts")] },
  };
  const cwd = project({
    ...chart("meter", SETTINGS),
    "package.json": '{"type": "module"}',
    "tsconfig.json": JSON.stringify({ compilerOptions }),
    "wrong.ts":
      'import type { FleetFacts } from "fleetc";\nexport const isTin = (fleet: FleetFacts) => fleet.billing?.tier === "tin";',
  });
  const files = Object.fromEntries(await generatedFiles(new Project(cwd)));
  const accepts = new Ajv({ strict: false }).compile(JSON.parse(files["config.schema.json"]));
  expect(["gold", "tin"].map((tier) => accepts({ clusters: { one: { billing: { tier } } } }))).toEqual([
    true,
    false,
  ]);

  writeTree(cwd, files);
  const { stdout } = await run(process.execPath, [join(ROOT, "node_modules/typescript/bin/tsc")], { cwd });
  expect(stdout.trim()).toMatch(/^wrong\.ts.*no overlap\.$/);
});
