// What a run for a part of the fleet may change, and what goes with dist/.
import { appendFileSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { configMap, demoChart, under } from "../sources/fleet.js";
import { folder, readTree, writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { fleetc } from "../support/processes.js";
import { missing } from "../support/programs.js";
import { project } from "../support/project.js";

const twoEnvironments = (apps, files = {}) =>
  project({
    "config/defaults.yaml": { git: { repo: "https://git.example.com/f.git", revision: "main" }, apps },
    "config/staging/r1.yaml": "clusters: {a: {}, b: {}}",
    "config/production/r1.yaml": "clusters: {a: {}}",
    ...files,
  });
const PIN = "9fceb02d0ae598e95dc970b74767f19372d61af8";
const SET = "dist/argocd/staging/r1/applicationset.yaml";

test("--only writes a cluster's own pin, and leaves an ApplicationSet that would move a neighbour's", async () => {
  const cwd = twoEnvironments({ web: { chart: { manifests: "m" } } }, { "m/a.yaml": configMap("a", "{}") });
  const forA = (command) => fleetc([command, "--only", "staging/r1/a"], { cwd });
  const pin = (a, b) =>
    writeTree(cwd, {
      "config/staging/r1.yaml": stringify({
        clusters: { a: { git: { revision: a } }, b: { git: { revision: b } } },
      }),
    });
  await fleetc(["synth"], { cwd });

  pin("main", PIN);
  expect((await forA("check")).code).toBe(0);
  pin(PIN, PIN);
  expect((await forA("synth")).stderr).toMatch(
    /applicationset.yaml is stale, and was not written[^]*staging\/r1\/b/,
  );
  expect(readTree(cwd)[SET]).not.toContain(PIN);
  expect(await forA("check")).toMatchObject({ code: 1, stderr: expect.stringContaining(SET) });
  pin(PIN, "main");
  expect((await forA("synth")).code).toBe(0);
  expect((await fleetc(["check"], { cwd })).code).toBe(0);
});

describe.skipIf(missing("helm"))("under helm delivery", () => {
  const app = (helm) => ({ web: { chart: { helm }, argocd: { delivery: "helm" } } });

  test("--only does not change the chart that other clusters deploy", async () => {
    const cwd = twoEnvironments(app("./web"), under("web", demoChart()));
    await fleetc(["synth"], { cwd });
    const before = readTree(join(cwd, "dist"));
    writeTree(cwd, { "web/values.yaml": "greeting: howdy\n" });
    expect(await fleetc(["synth", "--only", "staging"], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/would change dist\/helm\/demo[^]*production\/r1\/a/),
    });
    expect(readTree(join(cwd, "dist"))).toEqual(before);
    expect((await fleetc(["synth", "--only", "staging", "--only", "production"], { cwd })).code).toBe(0);
  });

  test("a chart at the project's root takes in no output and no cache", async () => {
    const cwd = twoEnvironments(app("."), demoChart());
    for (const args of [["synth"], ["synth", "--out", "elsewhere"], ["check", "--no-cache"]])
      expect(await fleetc(args, { cwd })).toMatchObject({ code: 0 });
  });
});

describe("fleetc.lock", () => {
  const repo = folder({ "one/a.yaml": configMap("a", "{}"), "two/a.yaml": configMap("a", "{}") });
  git(repo, "init");
  const revision = commit(repo);
  const from = (path) => ({ apps: { web: { chart: { git: `file://${repo}`, revision, path } } } });
  const fetching = () =>
    twoEnvironments(
      {},
      { "config/staging/defaults.yaml": from("one"), "config/production/defaults.yaml": from("two") },
    );
  const lockOf = (cwd) => readFileSync(join(cwd, "fleetc.lock"), "utf8");

  test("keeps the entries of two runs at once, and is mended after a merge conflict", async () => {
    const cwd = fetching();
    await Promise.all(["staging", "production"].map((only) => fleetc(["synth", "--only", only], { cwd })));
    const good = lockOf(cwd);
    expect(good.match(/digest: /g)).toHaveLength(2);

    appendFileSync(
      join(cwd, "fleetc.lock"),
      "<<<<<<< HEAD\n    digest: sha256:aa\n=======\n    digest: sha256:bb\n>>>>>>> other\n",
    );
    expect((await fleetc(["synth"], { cwd })).stderr).toMatch(
      /^fleetc.lock:7:1: .*conflict[^]*--update-lock/,
    );
    expect((await fleetc(["synth", "--update-lock"], { cwd })).code).toBe(0);
    expect(lockOf(cwd)).toBe(good);
  });

  test("that cannot be written leaves dist/ unwritten too", async () => {
    const cwd = fetching();
    symlinkSync("config/defaults.yaml/lock", join(cwd, "fleetc.lock"));
    expect(await fleetc(["synth"], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("cannot write fleetc.lock"),
    });
    expect(existsSync(join(cwd, "dist"))).toBe(false);
  });
});
