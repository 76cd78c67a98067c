import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { parse } from "yaml";
import { readTree, writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { run } from "../support/processes.js";
import { missing, ROOT } from "../support/programs.js";
import { frozen, installed, itDiffersAsListed, itTypeChecks } from "./frozen.js";
import { servePublished } from "./published.js";
import { binOf } from "./surface.js";

itTypeChecks("0.2");

it("its config uses every top-level key, and every key of an app and of its chart", () => {
  const text = Object.values(readTree(frozen("0.2", "config"))).join("\n");
  const surface = readFileSync(join(import.meta.dirname, "0.2/surface.txt"), "utf8");
  const keys = surface.match(/(?<=^config (?:apps\.\*\.(?:chart\.)?)?)\w+$/gm);
  expect(keys.length).toBeGreaterThan(30);
  expect(keys.filter((key) => !new RegExp(`\\b${key}:`).test(text))).toEqual([]);
});

describe.skipIf(missing("helm", "kustomize"))("compiled today", () => {
  let cwd, published, after;
  const fleetc = (...args) => run(process.execPath, [binOf(ROOT), ...args], { cwd, env: published.env });
  const withHosts = (files, hosts) =>
    Object.fromEntries(
      Object.entries(files).map(([path, text]) => [
        path,
        hosts.reduce((result, [from, to]) => result.replaceAll(from, to), text),
      ]),
    );
  const lock = () => parse(readFileSync(join(cwd, "fleetc.lock"), "utf8"));
  let lockBefore;

  beforeAll(async () => {
    published = await servePublished();
    cwd = installed("0.2");
    const texts = Object.entries(readTree(frozen("0.2"))).filter(([path]) => !path.endsWith(".tgz"));
    writeTree(cwd, withHosts(Object.fromEntries(texts), published.hosts));
    lockBefore = lock();
    git(cwd, "init");
    commit(cwd);
    const { code, stderr } = await fleetc("synth");
    expect(code, stderr).toBe(0);
    const back = published.hosts.map((pair) => pair.toReversed());
    after = withHosts(readTree(join(cwd, "dist")), back);
  });
  afterAll(() => published?.stop());

  itDiffersAsListed("0.2", () => after);

  it("takes its fleetc.lock as it is", () => {
    expect(lock()).toEqual(lockBefore);
  });

  it("passes check, with the generated types of 0.2", async () => {
    expect(await fleetc("check")).toMatchObject({ code: 0 });
  });

  it("passes its fixtures, with the snapshots of 0.2", async () => {
    const { code, stdout, stderr } = await fleetc("test");
    expect(code, stdout + stderr).toBe(0);
    expect(stderr).toContain("2 fixtures");
  });

  it("reads the dist/ of 0.2 in diff, in both deliveries", async () => {
    const file = "vendor/wrapper/values.yaml";
    writeTree(cwd, { [file]: "door:\n  release: another\n" });
    const { code, stdout, stderr } = await fleetc("diff", "--format", "json");
    expect(code, stderr).toBe(0);
    const { version, changes } = JSON.parse(stdout);
    const seen = changes.filter(({ before, after }) => before === "wrapped" && after === "another");
    expect(version).toBe(1);
    expect(seen.map(({ app }) => app)).toEqual(expect.arrayContaining(["wrapper", "wrapper-by-helm"]));
  });
});
