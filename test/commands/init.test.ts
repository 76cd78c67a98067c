import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { folder, readTree, writeTree } from "../support/files.js";
import { git } from "../support/git.js";
import { fleetc, run } from "../support/processes.js";
import { missing } from "../support/programs.js";

// With fleetc listed already, init has nothing to pack.
const PACKAGE = JSON.stringify({
  name: "mine",
  scripts: { test: "make test" },
  dependencies: { fleetc: "^0.1.0" },
});
const WORKFLOW = ".github/workflows/fleet.yaml";

function repository(files) {
  const root = folder(files);
  git(root, "init");
  return root;
}

it("adds to a package.json and a .gitignore that are there", async () => {
  const dir = folder({ "package.json": PACKAGE, ".gitignore": "secrets", "README.md": "Mine" });
  expect((await fleetc(["init", dir])).code).toBe(0);
  const files = readTree(dir);
  expect(JSON.parse(files["package.json"])).toMatchObject({
    ...JSON.parse(PACKAGE),
    devDependencies: { "cdk8s-cli": expect.any(String) },
  });
  expect(files[".gitignore"]).toMatch(/^secrets\n\/node_modules\n/);
  expect(files["README.md"]).toBe("Mine");
  expect(await fleetc(["synth", "-C", dir])).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^Compiled 3 clusters/),
  });
});

it("replaces nothing", async () => {
  const dir = folder({ "cdk8s.yaml": "mine" });
  expect(await fleetc(["init", dir])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching("already has cdk8s.yaml"),
  });
  expect(readTree(dir)).toEqual({ "cdk8s.yaml": "mine" });
});

it.each([
  [".", "dist\r\n"],
  ["fleet", "dist/\n"],
  ["fleet", "**/dist/**\n"],
])("in %s, gets dist/ past %j, and no Terraform state with it", async (subfolder, ignored) => {
  const root = repository({ ".gitignore": `*.tfstate\n${ignored}`, [`${subfolder}/package.json`]: PACKAGE });
  const cwd = join(root, subfolder);
  await fleetc(["init", "."], { cwd });
  expect((await fleetc(["synth"], { cwd })).stderr).toMatch(/^Compiled/);
  writeTree(cwd, { "dist/cloud/a/terraform.tfstate": "{}" });
  expect(git(cwd, "ls-files", "--others", "--ignored", "--exclude-standard", "dist").trim()).toBe(
    "dist/cloud/a/terraform.tfstate",
  );
});

it.each([
  [".", "*.tgz\n", []],
  ["fleet", "*.tgz\n", []],
  ["fleet", "*.tgz\nvendor/\n", ["vendor/theirs.go"]],
])("in %s, gets the packed fleetc past %j, and nothing else", async (subfolder, ignored, hidden) => {
  const root = repository({ ".gitignore": ignored, [`${subfolder}/vendor/theirs.go`]: "" });
  const cwd = join(root, subfolder);
  await fleetc(["init", "."], { cwd });
  const { devDependencies } = JSON.parse(readFileSync(join(cwd, "package.json"), "utf8"));
  const listed = (...flags) => git(cwd, "ls-files", "--others", "--exclude-standard", ...flags, "vendor");
  expect(listed()).toContain(devDependencies.fleetc.replace("file:", ""));
  expect(listed("--ignored").split("\n").filter(Boolean)).toEqual(hidden);
});

describe("in a subfolder", () => {
  const subfolder = "platform/my: $& fleet";
  const start = async (files = {}) => {
    const root = repository({ ...files, [`${subfolder}/package.json`]: PACKAGE });
    return { root, ...(await fleetc(["init", subfolder], { cwd: root })) };
  };

  it("writes a workflow that works from the root, and tells Argo CD the path", async () => {
    const { root, stderr } = await start();
    expect(stderr).toContain(`${WORKFLOW} at the repository's root`);
    const read = (path) => parse(readFileSync(join(root, path), "utf8"));
    const { check, verify, render, comment } = read(WORKFLOW).jobs;
    for (const { defaults, steps } of [check, verify, render]) {
      expect(defaults.run["working-directory"]).toBe(subfolder);
      expect(steps[1].with["cache-dependency-path"]).toBe(`${subfolder}/package-lock.json`);
      expect(steps[3].with.path).toBe(`${subfolder}/.fleetc`);
    }
    // It checks nothing out.
    expect(comment.defaults).toBeUndefined();
    expect(read(`${subfolder}/config/defaults.yaml`).git.path).toBe(subfolder);
    if (!missing("actionlint"))
      expect(await run("actionlint", [join(root, WORKFLOW)])).toMatchObject({ code: 0 });
  });

  it("keeps a workflow that the root has", async () => {
    const { root, stderr } = await start({ [WORKFLOW]: "mine" });
    expect(stderr).toContain(`Kept your ../../${WORKFLOW}`);
    expect(readFileSync(join(root, WORKFLOW), "utf8")).toBe("mine");
  });
});
