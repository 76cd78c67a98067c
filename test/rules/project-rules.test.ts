import { expect, test } from "vitest";
import { writeTree } from "../support/files.js";
import { fleetc } from "../support/processes.js";
import { problemsOf, project } from "../support/project.js";
import { deployment, yamlOf } from "./support.js";

const TEAM = `import * as f from "fleetc";
export default f.defineRule({
  description: "Every Deployment names its team.",
  severity: "error",
  check({ objects, cluster, report }) {
    for (const object of objects) {
      if (object.kind === "Deployment" && !object.metadata.labels?.team) {
        report(object, { message: "has no team label", remedy: "Add one.", path: "metadata.name" });
      }
    }
  },
});`;

const cluster = { role: "management", aws: { accountId: "111111111111" } };
const fleet = (files, { app = {}, objects = [deployment()], ...settings } = {}) => ({
  "config/defaults.yaml": {
    git: { repo: "https://git.example.com/fleet.git", revision: "main" },
    apps: { agents: { chart: { manifests: "manifests" }, ...app } },
    ...settings,
  },
  "config/test/us-east-1.yaml": { clusters: { a: cluster, b: cluster } },
  "manifests/all.yaml": yamlOf(objects),
  ...files,
});
const team = (settings) => problemsOf(fleet({ "rules/team.ts": TEAM }, settings));

test("a project's rule gets a position, and each cause is reported once", async () => {
  expect(await team()).toEqual([
    expect.objectContaining({
      rule: "team",
      severity: "error",
      message: "Deployment agents/agent: has no team label",
      at: { file: "manifests/all.yaml", line: 4, column: 3 },
      clusters: ["test/us-east-1/a", "test/us-east-1/b"],
    }),
  ]);
});

test("it takes policy.rules and both kinds of suppression", async () => {
  expect(await team({ policy: { rules: { team: "warning" } } })).toMatchObject([{ severity: "warning" }]);
  expect(await team({ app: { suppress: { team: "Shared." } } })).toEqual([]);
  const annotations = { "suppress.fleetc.dev/team": "Shared." };
  expect(await team({ objects: deployment({ metadata: { annotations } }) })).toEqual([]);
});

test.each([
  ["throws", "team", TEAM.replace("object.kind", "object.no.kind"), 7, "the rule team failed"],
  ["cannot be parsed", "team", TEAM.replace("if (", "if (("), 7, "the rule team failed"],
  ["is async", "team", TEAM.replace("check", "async check"), 1, "is async"],
  ["has no severity", "team", TEAM.replace('"error"', '"fatal"'), 1, "is not a rule"],
  ["has a built-in id", "schema", TEAM, 1, "built-in rule"],
  ["has no valid id", "Team", TEAM, 1, "not a valid id"],
  ["is no rule", "team", "export default 1;", 1, "defines no rule"],
])("one that %s is reported at its line", async (_, id, code, line, words) => {
  const file = `rules/${id}.ts`;
  expect(await problemsOf(fleet({ [file]: code }))).toContainEqual(
    expect.objectContaining({
      at: expect.objectContaining({ file, line }),
      message: expect.stringContaining(words),
    }),
  );
});

test("helpers and tests are not rules", async () => {
  const files = {
    "rules/teams.ts": "export const teams = [];",
    "rules/team.test.ts": TEAM,
    "rules/lib/team.ts": TEAM,
  };
  expect(await problemsOf(fleet(files))).toEqual([]);
});

test("a flag that is left empty is a habit of other people's charts", async () => {
  expect(await problemsOf(fleet({}, { objects: deployment({ args: ["--extra-mode="] }) }))).toEqual([]);
  const unnamed = fleet({}, { objects: deployment({ args: ["--cluster-name="] }) });
  expect(await problemsOf(unnamed)).toMatchObject([{ rule: "placeholder-value", severity: "warning" }]);
});

test("synth folds warnings to a line for each rule, and --warnings all lists them", async () => {
  const objects = ["a", "b", "c"].map((name) =>
    deployment({ metadata: { name }, pod: { hostPID: name === "a" } }),
  );
  const cwd = project(fleet({ "rules/team.ts": TEAM.replace('"error"', '"warning"') }, { objects }));
  writeTree(cwd, { "config/defaults.d/policy.yaml": "policy: {rules: {host-access: warning}}" });
  expect((await fleetc(["synth"], { cwd })).stderr.split("\n").slice(0, 3)).toEqual([
    expect.stringMatching(/^manifests.all.yaml:4:3: warning: .* \[team\] \(3 warnings on 2 clusters\)$/),
    expect.stringMatching(/\[host-access\] \(1 warning on 2 clusters\)$/),
    "4 warnings. --warnings all lists each, with its remedy.",
  ]);
  const { stderr } = await fleetc(["synth", "--warnings", "all"], { cwd });
  expect(stderr.match(/\[team\]\n {2}Add one\./g)).toHaveLength(3);
});
