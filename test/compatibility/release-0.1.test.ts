import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { readTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { output, run } from "../support/processes.js";
import { missing, ROOT } from "../support/programs.js";
import { frozen, installed, itDiffersAsListed, itTypeChecks } from "./frozen.js";
import { binOf } from "./surface.js";

const fleetc = (cwd, ...args) => run(process.execPath, [binOf(ROOT), ...args], { cwd });

itTypeChecks("0.1");

it("its program renders a chart with fleetc/testing", async () => {
  const printed = await output(process.execPath, ["--import", import.meta.resolve("tsx"), "render.ts"], {
    cwd: installed("0.1"),
  });
  expect(JSON.parse(printed)).toEqual([{ c: "EU-WEST-1C" }, 2, {}, "zones:\n  - c\n", true]);
});

it("its charts use every export of 0.1", () => {
  const code = Object.values(readTree(frozen("0.1", "charts"))).join("\n");
  const surface = readFileSync(join(import.meta.dirname, "0.1/surface.txt"), "utf8");
  const names = surface.match(/(?<=^export fleetc )\w+$/gm);
  expect(names.filter((name) => !new RegExp(`\\bf\\.${name}\\b`).test(code))).toEqual([]);
});

describe.skipIf(missing("helm"))("compiled today", () => {
  let cwd, after;
  beforeAll(async () => {
    cwd = installed("0.1");
    git(cwd, "init");
    commit(cwd);
    await output(process.execPath, [binOf(ROOT), "synth"], { cwd });
    after = readTree(join(cwd, "dist"));
  });

  itDiffersAsListed("0.1", () => after);

  it("reads the dist/ of 0.1 in diff, from a folder and from git", async () => {
    const old = frozen("0.1", "dist");
    expect(await fleetc(cwd, "diff", old, old, "--exit-code")).toMatchObject({ code: 0 });

    const file = join(cwd, "config/live/us-east-1.yaml");
    writeFileSync(file, readFileSync(file, "utf8").replace(/^( +)hosts:/m, "$1level: chatty\n$&"));
    const { code, stdout, stderr } = await fleetc(cwd, "diff", "--format", "json");
    expect(code, stderr).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ version: 1 });
    expect(stdout).toContain("--level=chatty");
  });
});
