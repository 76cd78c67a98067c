import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { diffProject } from "../../src/diff/inputs.js";
import { compile } from "../../src/compile/compile.js";
import { folder, readTree, writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { fleetc } from "../support/processes.js";
import { missing } from "../support/programs.js";
import { exampleConfig } from "../support/project.js";
import { publish } from "../support/publish.js";
import { APP, formats, ids, object, tree, workload } from "./support.js";

const EU = "production/eu-west-1";

/** A project in a subfolder of a repository that has no commit yet. */
function repository(...environments) {
  const root = folder();
  const dir = join(root, "my fleet");
  writeTree(dir, exampleConfig(...environments));
  git(root, "init", "--initial-branch=main");
  const edit = (name, change) => {
    const path = join(dir, "config", name);
    writeFileSync(path, change(readFileSync(path, "utf8")));
  };
  return {
    dir,
    edit,
    tag: (tag) => edit("defaults.yaml", (text) => text.replace(/tag: v1\.\d\.0/, `tag: ${tag}`)),
    pin: (revision) =>
      edit(`${EU}.yaml`, (text) => `git: {revision: "${revision}"}\n${text.replace(/^git:.*\n/, "")}`),
    async save() {
      await publish(join(dir, "dist"), (await compile(dir)).files, {});
      return commit(root);
    },
    diff: async (base = "HEAD", options = {}) => formats((await diffProject(dir, base, options)).diff),
  };
}

const images = ({ changes }) =>
  changes
    .filter(({ field }) => field.endsWith(".image"))
    .map(({ before, after, targets, waiting, promotion }) => ({
      tags: [before, after].map((image) => /:(v[\d.]+)@/.exec(image)[1]).join(" "),
      clusters: targets.length,
      waiting,
      promotion,
    }));

describe("a pinned region", () => {
  async function pinned() {
    const fleet = repository("production");
    const first = await fleet.save();
    fleet.pin(first);
    return { ...fleet, first, base: await fleet.save() };
  }

  it("waits for a change, and gets it when its pin moves", async () => {
    const fleet = await pinned();
    fleet.tag("v1.5.0");
    const waiting = await fleet.diff();
    expect(images(waiting)).toEqual([
      { tags: "v1.4.0 v1.5.0", clusters: 2 },
      { tags: "v1.4.0 v1.5.0", clusters: 1, waiting: fleet.first },
    ]);
    expect(waiting.text).toContain(
      `Waiting: pinned to ${fleet.first.slice(0, 12)}\n  kube-applier on ${EU}/mc01`,
    );
    const alone = await fleet.diff("HEAD", { only: [[...EU.split("/"), "mc01"]] });
    expect(images(alone)).toMatchObject([{ waiting: fleet.first }]);

    const second = await fleet.save();
    fleet.pin(second);
    const promotion = { from: fleet.first, to: second };
    const promoted = await fleet.diff();
    expect(images(promoted)).toEqual([{ tags: "v1.4.0 v1.5.0", clusters: 1, promotion }]);
    expect(promoted.restarts).toMatchObject([{ promotion }]);
    // Against the older base, the change and its promotion are both in the diff.
    expect(images(await fleet.diff(fleet.base)).filter((one) => one.waiting)).toEqual([]);
  });

  it.each([
    ["refs/heads/release-1.2.3", undefined],
    ["refs/tags/stable", "refs/tags/stable"],
    ["v1.2.3", "v1.2.3"],
  ])("at %s waits for: %s", async (revision, waiting) => {
    const fleet = repository("production");
    fleet.pin(revision);
    await fleet.save();
    fleet.tag("v1.5.0");
    const reached = (await fleet.diff()).changes.filter(({ targets }) => targets.includes(`${EU}/mc01`));
    expect(new Set(reached.map((change) => change.waiting))).toEqual(new Set([waiting]));
  });

  it("catches up when it is unpinned, and goes back when pinned to an old tag", async () => {
    const fleet = await pinned();
    git(fleet.dir, "tag", "stable");
    fleet.tag("v1.5.0");
    await fleet.save();
    fleet.pin("main");
    expect(images(await fleet.diff())).toMatchObject([{ tags: "v1.4.0 v1.5.0", promotion: { to: "main" } }]);
    await fleet.save();
    fleet.pin("stable");
    expect(images(await fleet.diff())).toMatchObject([
      { tags: "v1.5.0 v1.4.0", promotion: { to: "stable" } },
    ]);
  });

  it("gets a warning where its stacks run ahead, and where a pin cannot be read", async () => {
    const fleet = await pinned();
    fleet.edit("production/defaults.yaml", (text) =>
      text.replace("sqs", "streams").replace("replicaCount: 3", "replicaCount: 2"),
    );
    const { warnings, changes } = await fleet.diff();
    expect(warnings).toMatchObject([{ id: "cloud-ahead", targets: [`${EU}/mc01`, `${EU}/regional`] }]);
    expect(changes.filter(({ area, waiting }) => area === "cloud" && waiting)).toEqual([]);

    await fleet.save();
    fleet.pin("abcdef0123");
    expect((await fleet.diff()).warnings).toMatchObject([
      { id: "not-checked", message: expect.stringContaining("this clone lacks abcdef0123") },
    ]);
  });
});

describe("the command", () => {
  const diff = (dir, ...args) => fleetc(["-C", dir, "diff", ...args]);

  it("takes everything for new when the base has no commit or no dist/", async () => {
    const fleet = repository("integration");
    const unborn = await fleet.diff();
    commit(fleet.dir);
    expect(await fleet.diff()).toEqual(unborn);
    expect(unborn).toMatchObject({ risks: [], warnings: [{ id: "empty-base" }] });
    expect(unborn.text).toContain("+ Deployment kube-applier/kube-applier");
  });

  it("says what to do outside a repository", async () => {
    const dir = folder(exampleConfig("integration"));
    const { code, stderr } = await fleetc(["-C", dir, "diff"], {
      env: { GIT_CEILING_DIRECTORIES: join(dir, "..") },
    });
    expect(code).toBe(1);
    expect(stderr).toMatch(/cannot read this project's git repository[^]*fleetc diff OLD NEW/);
  });

  it("refuses a ref that it does not know, and never takes one for an option", async () => {
    const fleet = repository("integration");
    await fleet.save();
    for (const ref of ["nowhere", "--output=x", "--all", "", "HEAD..HEAD", "^HEAD", "HEAD:my fleet"])
      await expect(fleet.diff(ref)).rejects.toThrow("names no commit");
    expect(await diff(fleet.dir, "--base", "nowhere")).toMatchObject({ code: 2, stdout: "" });
  });

  it("tries an overlay, writes nothing, and sets the exit code as asked", async () => {
    const fleet = repository("integration");
    await fleet.save();
    writeTree(fleet.dir, {
      "try.yaml": "apps: {kube-applier: {values: {kubeApplier: {image: {tag: mine}}}}}",
    });
    const tracked = () =>
      Object.entries(readTree(fleet.dir)).filter(([path]) => !path.startsWith(".fleetc/"));
    const files = tracked();
    expect(await diff(fleet.dir, "--exit-code")).toEqual({ code: 0, stdout: "No changes.\n", stderr: "" });
    expect(await diff(fleet.dir, "--overlay=try.yaml", "--fail-on=risk", "--format=markdown")).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^## Fleet diff[^]*:mine@/),
    });
    expect(tracked()).toEqual(files);
  });

  it("compares two folders with no project, however their files were saved", async () => {
    const text = tree({ a: workload() }).get("a");
    const dir = folder({
      [`old/${APP}/a.yaml`]: text,
      [`old/${APP}/b.yaml`]: JSON.stringify(object("v1", "Namespace")),
      "old/cloud/prod/us/mc01/a/terraform.tfstate": "{}",
      [`new/${APP}/a.yaml`]: Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
    });
    const { code, stdout } = await diff(dir, "old", "new", "--format=json", "--fail-on=risk");
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      risks: [{ id: "removed" }],
      changes: [{ action: "removed" }],
    });
    expect((await diff(dir, "new", "old", "--exit-code")).code).toBe(1);
  });

  it.each([
    [["main"], "use --base main"],
    [[".", "nowhere"], "nowhere is not a folder"],
    [[".", ".", "--base=main"], "do not go with two folders"],
    [[".", ".", "--only=prod"], "prod is in neither folder"],
  ])("explains what is wrong with %j", async (args, message) => {
    expect(await diff(folder(), ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  });

  it.skipIf(missing("helm"))("says what it could not check without Helm", async () => {
    const fleet = repository("ephemeral");
    await fleet.save();
    const old = folder(readTree(join(fleet.dir, "dist")));
    fleet.tag("v1.5.0");
    await fleet.save();
    const warnings = async (env) =>
      JSON.parse((await fleetc(["diff", old, join(fleet.dir, "dist"), "--format=json"], { env })).stdout)
        .warnings;
    expect(await warnings({})).toEqual([]);
    expect(ids(await warnings({ PATH: folder() }))).toEqual(["not-checked"]);
  });
});
