// `fleetc test` on values that nobody wrote.
import { beforeEach, describe, expect, it, vi } from "vitest";
import { parse } from "yaml";
import { testCases } from "../../src/authoring/cases.js";
import { helmRemedy } from "../../src/authoring/in-helm.js";
import { Project } from "../../src/base/project.js";
import { openTypeScriptChart } from "../../src/sources/typescript.js";
import { folder, writeTree } from "../support/files.js";
import { fleetc } from "../support/processes.js";
import { missing, PATH } from "../support/programs.js";

/** The body stands from line 6 on, and sets `out`. */
const projectWith = (fields, body) =>
  folder({
    "charts/web/chart.ts": `import * as f from "fleetc";
import { z } from "zod";
let runs = 0, chance = Math.random();
export default f.chart({ description: "A test.", values: z.object({ ${fields} }), build(chart, v) {
let out = "none";
${body}
f.manifest(chart, { apiVersion: "v1", kind: "ConfigMap", data: { out } });
} });`,
  });

const OPTIONS = { count: 12, seed: 1, helmVersion: "v4.2.0" };

async function tested(root, change = (source) => source, options = {}) {
  const project = new Project(root);
  return testCases(project, change(await openTypeScriptChart(project, "web", undefined)), {
    ...OPTIONS,
    ...options,
  });
}

/** The chart, with a fault in the Helm chart that it prints. */
const edited = (path, from, to) => (source) => ({
  ...source,
  printHelmChart: () => {
    const files = new Map(source.printHelmChart());
    expect(files.get(path)).toMatch(from);
    return files.set(path, files.get(path).replace(from, to));
  },
});

describe.skipIf(missing("helm"))("generated values", () => {
  beforeEach(() => void vi.stubEnv("PATH", PATH));

  const FIELDS =
    "mode: z.string().optional(), size: z.int().default(1), hosts: z.array(z.object({ name: z.string(), tls: z.boolean().optional() })).default([])";
  const BODY = `if (v.mode === "cluster-wide") out = "wide";
if (v.size > 4096) throw new Error("too large");
for (const host of v.hosts) if (host.tls) out = host.name;
if (f.capabilities.has("monitoring.coreos.com/v1") && !f.capabilities.has("policy/v1beta1")) out += "!";
if (f.capabilities.minor < 30) out += "?";
if (f.hash(v.size) === "0") out = "never";`;

  it("take both sides of each branch that can be taken, and name the others", async () => {
    const { tried, refused, untaken, failure } = await tested(projectWith(FIELDS, BODY));
    expect({ tried, refused, failure }).toEqual({ tried: 12, refused: 1, failure: undefined });
    expect(untaken.map(({ at, side }) => `${at.line} ${side}`)).toEqual(["11 makes this test true"]);
  });

  it("find where Helm renders differently, with the smallest values", async () => {
    const change = edited("templates/configmap.yaml", '"cluster-wide"', '"other"');
    const { failure } = await tested(projectWith(FIELDS, BODY.split("\n")[0]), change);
    expect(parse(failure.fixture)).toEqual({ mode: "cluster-wide" });
    expect(failure.problems[0].message).toBe("Helm renders ConfigMap web differently: data.out");
  });

  it("find values that only fleetc refuses", async () => {
    const change = edited("templates/checks.yaml", /[^]+/, "");
    const { failure } = await tested(projectWith(FIELDS, BODY.split("\n")[1]), change);
    expect(Object.keys(parse(failure.fixture))).toEqual(["size"]);
    expect(failure.problems[0].message).toMatch(
      /^Helm accepts these values, and fleetc refuses them: .*too large/,
    );
  });

  it("include null, which reaches Helm", async () => {
    const change = edited("values.schema.json", /,\s*"null"/g, "");
    const { failure } = await tested(projectWith("mode: z.string().optional()", ""), change);
    expect(parse(failure.fixture)).toEqual({ mode: null });
  });

  it("fail the command, with values that fail again as a fixture", async () => {
    const cwd = projectWith(FIELDS, "if (v.hosts.length > 1) out = `${chance}`;");
    const { code, stdout, stderr } = await fleetc(["test", "--cases=12"], { cwd });
    expect([code, stderr]).toEqual([1, expect.stringMatching(/chart.ts:3:\d+: .*data.out\n.*random\(\)/)]);
    const [fixture] = /^# The smallest[^]*/m.exec(stdout);
    expect(parse(fixture).hosts).toHaveLength(2);
    writeTree(cwd, { "charts/web/fixtures/found.yaml": fixture });
    expect((await fleetc(["test", "--cases=0", "--update"], { cwd })).stdout).toMatch(
      /^failed {2}.*found.yaml/,
    );
  });

  it("pass for the built-in charts", async () => {
    const charts = ["hyperfleet-operator", "kas-bootstrap", "kube-applier", "kube-applier-azure"];
    const cases = 30 * Number(process.env.PROPERTY_SCALE ?? 1);
    const { code, stdout, stderr } = await fleetc(["test", ...charts, `--cases=${cases}`], { cwd: folder() });
    expect(code, stdout + stderr).toBe(0);
    expect(stdout.match(new RegExp(`^passed .*: ${cases} generated cases`, "gm"))).toHaveLength(4);
  });
});

it("advises another Helm only if the one in use is too old", () => {
  expect(
    ["v3.18.6", "v3.9.0", "v3.19.0", "v4.2.0"].map((version) => helmRemedy(version).includes("Use 3.19")),
  ).toEqual([true, true, false, false]);
});
