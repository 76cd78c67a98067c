// Each folder here is a project as that release compiled it: config/, dist/, fleetc.lock and snapshots. None is ever edited.
import { appendFileSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { Project } from "../../src/base/project.js";
import { checkHealth } from "../../src/promote/health.js";
import { openRollout } from "../../src/promote/rollout.js";
import { folder, readTree, writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { fleetc, run } from "../support/processes.js";
import { missing, ROOT } from "../support/programs.js";
import { servePublished, STORED_HOST } from "./published.js";

const storedFiles = (release) => readTree(join(import.meta.dirname, release));

describe.skipIf(missing("helm")).each(["0.1", "0.2", "0.3"])("what %s stored", (release) => {
  let cwd, published, old;
  const read = (path) => readFileSync(join(cwd, path), "utf8");
  async function succeeds(...args) {
    const result = await fleetc(args, { cwd, env: published.env });
    expect(result.code, result.stdout + result.stderr).toBe(0);
    return result;
  }
  const asJson = async (...args) => JSON.parse((await succeeds(...args, "--format=json")).stdout);
  const greetings = ({ changes }) =>
    changes.filter(({ before, after }) => before === "hello" && after === "howdy").map(({ app }) => app);

  beforeAll(async () => {
    published = await servePublished();
    const files = Object.entries(storedFiles(release));
    cwd = folder(
      Object.fromEntries(files.map(([path, text]) => [path, text.replaceAll(STORED_HOST, published.host)])),
    );
    git(cwd, "init", "--initial-branch=main");
    old = commit(cwd);
  });
  afterAll(() => published?.stop());

  it("synth takes its config and its lock, and gives the same objects", async () => {
    await succeeds("synth");
    const changed = git(cwd, "diff", "--name-only").split("\n");
    expect(
      changed.filter((path) => /^(?:fleetc\.lock|config\/|dist\/(?:clusters|values)\/)/.test(path)),
    ).toEqual([]);
    await succeeds("check");
  });

  // Fixtures came with 0.2.
  if (release !== "0.1") {
    it("test takes its snapshots", async () => {
      expect((await succeeds("test", "--cases=0")).stdout).toContain(
        "passed  charts/regions/fixtures/default.yaml",
      );
    });
  }

  it("diff reads its dist/, in both deliveries", async () => {
    const chart = read("vendor/web/Chart.yaml").replace("1.0.0", "2.0.0");
    writeTree(cwd, { "vendor/web/values.yaml": "greeting: howdy\n", "vendor/web/Chart.yaml": chart });
    const diff = await asJson("diff");
    expect([diff.version, new Set(greetings(diff))]).toEqual([1, new Set(["web", "web-by-helm"])]);
  });

  it("list and status read it behind a pin", async () => {
    writeTree(cwd, {
      "config/production/defaults.yaml": `git: {revision: "${old}"}\nargocd: {context: production}\n`,
    });
    appendFileSync(join(cwd, "config/defaults.yaml"), "rollout: {waves: [staging, production]}\n");
    await succeeds("synth");
    commit(cwd);

    const { stdout } = await succeeds("list", "--only=production");
    expect(stdout).toMatch(/^web +web +1\.0\.0 /m);
    const rollout = await openRollout(new Project(cwd));
    const [{ apps }] = (await checkHealth(rollout, rollout.waves[1].clusters, async () => [])).clusters;
    expect(apps.filter(({ app }) => app.startsWith("web"))).toMatchObject([
      { application: expect.stringMatching(/^web/), state: "missing", expected: old },
      { application: expect.stringMatching(/^web/), state: "missing", expected: old },
    ]);
  });

  it("promote moves the pin off it, and shows what that deploys", async () => {
    expect(new Set(greetings(await asJson("promote", "HEAD")))).toEqual(new Set(["web", "web-by-helm"]));
    expect(read("config/production/defaults.yaml")).toContain(git(cwd, "rev-parse", "HEAD"));
  });
});

it("the program of 0.3 type-checks", async () => {
  const cwd = folder(storedFiles("0.3"));
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/fleetc"));
  for (const name of ["@types", "cdk8s", "constructs", "zod"])
    symlinkSync(join(ROOT, "node_modules", name), join(cwd, "node_modules", name));
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  expect(await run(process.execPath, [tsc], { cwd })).toMatchObject({ code: 0, stdout: "" });
});
