// What only the built command does: compile in several processes, and survey dist/ on two threads.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { configMap, fleet } from "../sources/fleet.js";
import { readTree, writeTree } from "../support/files.js";
import { fleetc } from "../support/processes.js";
import { project } from "../support/project.js";

function regions(amount) {
  const files = Array.from({ length: amount }, (_, index) => [
    `config/prod/r${index}.yaml`,
    { clusters: { main: {} } },
  ]);
  return Object.fromEntries(files);
}

test("a worker that dies fails the run, which names its region and publishes nothing", async () => {
  const chart = `import * as f from "fleetc";
    export default f.defineConcreteChart({
      description: "",
      build(chart) {
        if (process.send) process.exit(0);
        f.manifest(chart, { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" } });
      },
    });`;
  const cwd = project({ ...fleet({ app: {} }), ...regions(1), "charts/app/chart.ts": chart });
  const { code, stderr } = await fleetc(["synth"], { cwd, env: { FLEETC_WORKERS: "2" } });
  expect([code, existsSync(join(cwd, "dist"))]).toEqual([1, false]);
  expect(stderr).toContain("the run ended before it had finished test/us-east-1");
});

test("a hand edit is found in each region of a large dist/, and other programs' files stay", async () => {
  const cwd = project({
    ...fleet({ app: { chart: { manifests: "plain" } } }),
    ...regions(30),
    "plain/a.yaml": configMap("a", "{a: b}"),
  });
  const env = { FLEETC_WORKERS: "3" };
  expect((await fleetc(["synth"], { cwd, env })).code).toBe(0);
  const dist = join(cwd, "dist");
  const clean = readTree(dist);

  const foreign = { "cloud/prod/r1/main/stack/terraform.tfstate": "{}", "notes/a/b/c.txt": "mine" };
  writeTree(dist, foreign);
  const edited = Object.keys(clean).filter((path) => /^(?:clusters|values)\/.*\.yaml$/.test(path));
  for (const path of edited) appendFileSync(join(dist, path), "# An edit\n");
  expect((await fleetc(["check"], { cwd, env })).stderr).toContain("dist/ is stale in 62 files");

  expect((await fleetc(["synth"], { cwd, env })).stderr).toContain("62 changed");
  expect(readTree(dist)).toEqual({ ...clean, ...foreign });
  expect((await fleetc(["check"], { cwd, env })).code).toBe(0);
});

test("what fleetc itself reads for a chart does not count as the chart's reading", async () => {
  const chart = `import * as f from "fleetc";
    export default f.defineConcreteChart({
      description: "",
      build: (chart) => void f.manifest(chart, { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" } }),
    });`;
  const cwd = project({ ...fleet({ app: {} }), "charts/app/chart.ts": chart });
  expect((await fleetc(["synth"], { cwd })).code).toBe(0);
  const entries = Object.keys(readTree(join(cwd, ".fleetc")));
  const stored = entries.map((path) => readFileSync(join(cwd, ".fleetc", path), "latin1")).join();
  expect(stored).toContain("charts/app/chart.ts");
  // A path to the package would tie the cache to one machine.
  expect(stored).not.toContain("imports/kubernetes.json");
});
