// What an author runs again and again.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { echo, fleetFiles } from "../argocd/support.js";
import { configMap, demoChart, fleet, under } from "../sources/fleet.js";
import { readTree, writeTree } from "../support/files.js";
import { BIN, eventually, fleetc } from "../support/processes.js";
import { missing, PATH } from "../support/programs.js";
import { project } from "../support/project.js";

describe.skipIf(missing("helm"))("render", () => {
  const late = {
    chart: { helm: "demo" },
    argocd: { delivery: "helm" },
    values: { id: { fromCluster: "id" } },
  };
  const files = (apps) => ({
    ...fleetFiles({ "test/one": { apps: { late, web: echo({ a: "b" }), ...apps } } }),
    ...under("demo", demoChart()),
  });
  const names = ({ stdout }) =>
    parseAllDocuments(stdout).map((document) => document.getIn(["metadata", "name"]));

  test("prints both deliveries, says what stands in, and writes nothing", async () => {
    const cwd = project(files());
    const before = readTree(cwd);
    const all = await fleetc(["render", "test/one/mc01"], { cwd });
    expect([all.code, names(all), all.stderr]).toEqual([
      0,
      ["late-demo", "web"],
      expect.stringContaining("late has values from the cluster"),
    ]);
    expect(readTree(cwd)).toEqual(before);

    await fleetc(["synth"], { cwd });
    const [committed] = Object.values(readTree(join(cwd, "dist/clusters")));
    expect(all.stdout).toContain(committed);
  });

  test("of one app does not mind another's mistake, and suggests a name", async () => {
    const cwd = project(files({ broken: { chart: "gone" } }));
    expect(names(await fleetc(["render", "test/one/mc01", "web"], { cwd }))).toEqual(["web"]);
    expect(await fleetc(["render", "test/one/mc01"], { cwd })).toMatchObject({ code: 1, stdout: "" });
    expect(await fleetc(["render", "test/one/mc01", "latte"], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('"late"'),
    });
  });
});

test("synth --watch prints each save's diff, and goes on after an error with dist/ as it was", async () => {
  const region = (text) =>
    `clusters: {mc01: {}}\napps: {web: {chart: echo, values: {data: {text: ${text}}}}}\n`;
  const cwd = project({ ...fleetFiles({}), "config/test/one.yaml": region("first") });
  const child = spawn(process.execPath, [BIN, "synth", "--watch"], { cwd });
  onTestFinished(() => child.kill("SIGKILL"));
  let said = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (said += chunk));
  async function afterSaving(files) {
    said = "";
    writeTree(cwd, files);
    await eventually(() => expect(said).toContain("Watching for changes"), { timeout: 60_000 });
    return said;
  }

  expect(await afterSaving({})).toContain("Compiled 1 cluster");
  expect(await afterSaving({ "config/test/one.yaml": region("second") })).toMatch(/first[^]*second/);
  const good = readTree(join(cwd, "dist"));
  expect(await afterSaving({ "config/test/one.yaml": region("[") })).toMatch(
    /one.yaml:\d+:\d+: [^]*dist\/ is as it was/,
  );
  expect(readTree(join(cwd, "dist"))).toEqual(good);

  const chart = readTree(cwd)["charts/echo/chart.ts"].replace(/description: "/, "$&Edited. ");
  await afterSaving({ "config/test/one.yaml": region("second"), "charts/echo/chart.ts": chart });
  expect(readTree(join(cwd, "dist"))["helm/echo/Chart.yaml"]).toContain("Edited.");

  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
});

test.skipIf(missing("helm", "kustomize"))(
  "synth --watch follows what the run read, also above the project",
  async () => {
    const root = project({
      ...under(
        "fleet",
        fleet({ web: { chart: { helm: "./web" } }, base: { chart: { kustomize: "./overlay" } } }),
      ),
      ...under(
        "fleet/web",
        demoChart({}, { dependencies: [{ name: "sub", version: "1.0.0", repository: "file://../../sub" }] }),
      ),
      ...under("sub", demoChart({}, { name: "sub" })),
      "fleet/overlay/kustomization.yaml": { resources: ["../../base"] },
      "base/kustomization.yaml": { resources: ["map.yaml"] },
      "base/map.yaml": configMap("base", "{a: first}"),
    });
    const child = spawn(process.execPath, [BIN, "synth", "--watch"], {
      cwd: join(root, "fleet"),
      env: { ...process.env, PATH },
    });
    onTestFinished(() => child.kill("SIGKILL"));
    let said = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (said += chunk));
    for (const [files, expected] of [
      [{}, "Compiled 1 cluster"],
      [{ "sub/values.yaml": "greeting: changed\n" }, "changed"],
      [{ "sub/templates/new.yaml": configMap("newcomer", "{}") }, "newcomer"],
      [{ "base/map.yaml": configMap("base", "{a: second}") }, "second"],
      [{ "fleet/config/test/eu-west-1.yaml": "clusters: {two: {}}" }, "Compiled 2 clusters"],
    ]) {
      said = "";
      writeTree(root, files);
      await eventually(() => expect(said).toMatch(new RegExp(`${expected}[^]*Watching for changes`)), {
        timeout: 30_000,
      });
    }
  },
);
