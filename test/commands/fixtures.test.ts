// `fleetc test`, and what else a chart's author hears from the command line, in the project that `init` makes.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { folder, readTree, writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { fleetc } from "../support/processes.js";
import { missing } from "../support/programs.js";

const [CHART, SCHEMA] = ["charts/hello/chart.ts", "charts/hello/values.schema.json"];
const FIXTURES = "charts/hello/fixtures";

let starter;
beforeAll(async () => {
  const dir = folder();
  await fleetc(["init", dir]);
  starter = readTree(dir);
});

function started(files = {}) {
  const cwd = folder({ ...starter, ...files });
  const read = (file) => readFileSync(join(cwd, file), "utf8");
  return {
    cwd,
    read,
    cli: (...args) => fleetc(args, { cwd }),
    edit: (file, from, to) => writeTree(cwd, { [file]: read(file).replace(from, to) }),
  };
}

const fixture = (more) => starter[`${FIXTURES}/default.yaml`] + more;

describe.skipIf(missing("helm"))("fleetc test", () => {
  it("passes on the starter's fixtures, however they were saved", async () => {
    const windows = Object.entries(starter)
      .filter(([path]) => path.startsWith(FIXTURES))
      .map(([path, text]) => [path, `\ufeff${text.replaceAll("\n", "\r\n")}`]);
    expect(await started(Object.fromEntries(windows)).cli("test")).toEqual({
      code: 0,
      stdout: `passed  ${FIXTURES}/default.yaml\npassed  ${FIXTURES}/several-replicas.yaml\npassed  charts/hello: 30 generated cases\n`,
      stderr: "2 fixtures passed.\n",
    });
  });

  it("fails with the diff on a missing or different snapshot, which --update writes", async () => {
    const { cwd, cli, edit, read } = started();
    rmSync(join(cwd, FIXTURES, "default.snapshot.yaml"));
    edit(CHART, "maxUnavailable: 1", "maxUnavailable: 2");
    const { code, stdout, stderr } = await cli("test", "--cases=0");
    expect(code).toBe(1);
    expect(stderr).toMatch(/default.snapshot.yaml is missing.*differ from.*0 fixtures passed, and 2 failed/s);
    expect(stdout).toContain("\n-  maxUnavailable: 1\n+  maxUnavailable: 2\n");

    expect(await cli("test", "hello", "--update", "--cases=0")).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^updated/),
    });
    expect(read(`${FIXTURES}/default.snapshot.yaml`)).toBe(starter[`${FIXTURES}/default.snapshot.yaml`]);
    expect((await cli("test", "--cases=0")).code).toBe(0);
  });

  it("shows a bad value and a broken rule at the fixture's line, and writes no snapshot for them", async () => {
    const { cwd, cli } = started({
      [`${FIXTURES}/typo.yaml`]: fixture("replicsa: 2\n"),
      [`${FIXTURES}/latest.yaml`]: "image:\n  {repository: registry.example.com/hello, tag: latest}\n",
      [`${FIXTURES}/torn.yaml`]: "a: [",
    });
    const { code, stderr } = await cli("test", "--update", "--cases=0");
    expect(code).toBe(1);
    expect(stderr).toMatch(/fixtures\/typo.yaml:2:1: replicsa.*\n {2}Did you mean "?replicas/);
    expect(stderr).toMatch(/fixtures\/latest.yaml:2:\d+: .*\[image-unpinned\]/);
    expect(stderr).toMatch(/fixtures\/torn.yaml:1:\d+: /);
    expect(stderr).toContain("2 fixtures passed, and 3 failed");
    expect(Object.keys(readTree(join(cwd, FIXTURES))).filter((name) => /snapshot/.test(name))).toHaveLength(
      2,
    );
  });

  it("shows a missing value at the fixture's start", async () => {
    const { stderr } = await started({ [`${FIXTURES}/bare.yaml`]: "{}\n" }).cli("test", "--cases=0");
    expect(stderr).toContain(`${FIXTURES}/bare.yaml:1:1: image is required\n`);
  });

  it("shortens the path to a value, and leaves the user's text as it is", async () => {
    const cwd = folder({
      "charts/web/chart.ts": `import * as f from "fleetc";
        import { z } from "zod";
        export default f.chart({
          description: "A test.",
          values: z.object({ note: z.string().default("") }),
          build(chart, { note }) {
            if (note !== "") throw new Error(\`bad note \${note}\`);
            f.manifest(chart, { apiVersion: "v1", kind: "ConfigMap" });
          },
        });`,
      "charts/web/fixtures/dotted.yaml": '"a.b/c": 1',
      "charts/web/fixtures/list.yaml": "[1]",
      "charts/web/fixtures/text.yaml": "note: apps.web.values.x",
    });
    const { stderr } = await fleetc(["test", "--cases=0"], { cwd });
    expect(stderr).toContain('dotted.yaml:1:1: values["a.b/c"] is not a known key');
    expect(stderr).toContain("list.yaml:1:1: values must be a map");
    expect(stderr).toContain("bad note apps.web.values.x");
  });

  it.each([
    ["apps: {hello: {suppress: {image-unpinned: A test.}}}", 0],
    ["policy: {suppress: {hello: {image-unpinned: A test.}}}", 0],
    ["policy: {suppress: {other: {image-unpinned: A test.}}}", 1],
  ])("takes the app's suppressions from %s", async (defaults, code) => {
    const { cli } = started({
      "config/defaults.yaml": defaults,
      [`${FIXTURES}/latest.yaml`]: "image: {repository: registry.example.com/hello, tag: latest}\n",
    });
    expect((await cli("test", "--update", "--cases=0")).code).toBe(code);
  });

  it("says so when it has no Helm to compare with", async () => {
    const { code, stderr } = await fleetc(["test"], { cwd: started().cwd, env: { PATH: folder() } });
    expect([code, stderr]).toEqual([
      0,
      expect.stringMatching(/^Not compared with Helm.*\n2 fixtures passed/),
    ]);
  });

  it("refuses a chart that is not there", async () => {
    expect(await started().cli("test", "helo")).toMatchObject({
      code: 2,
      stderr: expect.stringMatching("hello"),
    });
  });
});

it("check notices stale types, and diff a chart that changed under its version", async () => {
  const schema = { type: "object", properties: { image: {}, greeting: {}, replicas: {} } };
  const { cwd, cli, edit } = started({
    [SCHEMA]: JSON.stringify(schema),
    [CHART]: `import * as f from "fleetc";
      export default f.chart({ description: "A test.", build: (chart) => void f.manifest(chart, { apiVersion: "v1", kind: "ConfigMap" }) });`,
  });
  await cli("generate");
  await cli("synth");
  git(cwd, "init");
  commit(cwd);
  edit(SCHEMA, '"properties":{', '$& "verbose": { "type": "boolean" },');
  expect((await cli("diff")).stdout).toMatch(/hello.*its version is still 0.1.0.*\[chart-version\]/);
  edit(CHART, "description:", 'version: "0.2.0", $&');
  expect((await cli("diff")).stdout).not.toContain("chart-version");

  await cli("synth");
  expect(await cli("check")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^charts\/hello\/values.gen.ts:1:1: .*stale\n.*fleetc generate/),
  });
  await cli("generate");
  expect((await cli("check")).code).toBe(0);
});
