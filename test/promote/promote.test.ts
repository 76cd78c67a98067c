import { appendFileSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { revisionFor } from "../../src/argocd/revisions.js";
import { withValue } from "../../src/base/json.js";
import { withValues } from "../../src/base/yaml/edit.js";
import { promoteTo } from "../../src/promote/promote.js";
import { openRollout, readClusters } from "../../src/promote/rollout.js";
import { Project } from "../../src/base/project.js";
import { compile } from "../../src/compile/compile.js";
import { folder, readTree, writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { fleetc } from "../support/processes.js";
import { problemsOf, project } from "../support/project.js";
import { publish } from "../support/publish.js";

const REPO = 'git: {repo: "https://git.example.com/fleet.git"}\n';
const WAVES = "rollout:\n  waves: [test, prod/eu, [prod]]\n";
const APPS = "apps:\n  api: {chart: {manifests: ./api}}\n  web: {chart: {manifests: ./web}}\n";
const TWO = "clusters:\n  a: {role: edge}\n  b: {}\n";
const pod = (name, version) => ({
  apiVersion: "example.com/v1",
  kind: "Server",
  metadata: { name },
  spec: { image: `example.com/${name}:${version}` },
});

/** A fleet with three releases. `config` gets the first one's commit, to which prod is pinned unless it says otherwise. */
async function released(config) {
  const dir = project({
    "config/defaults.yaml": REPO + WAVES + APPS,
    "config/test/us.yaml": "clusters: {a: {}}\n",
    "config/prod/eu.yaml": TWO,
    "config/prod/us.yaml": TWO,
  });
  git(dir, "init", "--initial-branch=main");
  const empty = commit(dir);
  async function release(version) {
    writeTree(
      dir,
      Object.fromEntries(["api", "web"].map((name) => [`${name}/a.yaml`, stringify(pod(name, version))])),
    );
    await publish(join(dir, "dist"), (await compile(dir)).files, { allowRemoval: true });
    return commit(dir);
  }
  const first = await release(1);
  writeTree(dir, {
    "config/prod/defaults.yaml": `git:\n  revision: "${first}" # moved by promote\n`,
    ...config?.(first),
  });
  const commits = [first, await release(2), await release(3)];
  const promote = async (revision, { app, ...options } = {}) =>
    promoteTo(await openRollout(new Project(dir), app), revision, options);
  return {
    ...{ dir, empty, commits, promote },
    read: (name) => readFileSync(join(dir, "config", name), "utf8"),
    /** The release that each cluster is pinned to, or its branch. */
    pins: (app) =>
      readClusters(new Project(dir))
        .map((one) => revisionFor(one, app))
        .map((pin) => commits.indexOf(pin) + 1 || pin)
        .join(" "),
    async refuses(message, ...call) {
      const files = () => Object.entries(readTree(dir)).filter(([path]) => !/^\.(?:git|fleetc)\//.test(path));
      const before = files();
      await expect(promote(...call)).rejects.toThrow(message);
      expect(files()).toEqual(before);
    },
  };
}

it("shows the waves, promotes them in turn, and says what runs meanwhile", async () => {
  const { dir, commits, read } = await released();
  const [first, , third] = commits.map((id) => id.slice(0, 12));
  const run = (...args) => fleetc(["-C", dir, ...args]);
  expect((await run("promote")).stdout.split("\n").map((line) => line.split(/ {2,}/))).toEqual([
    ["WAVE", "REVISION", "BEHIND HEAD", "CLUSTERS"],
    ["test", "follows HEAD", "0 commits", "1"],
    ["prod/eu", first, "2 commits", "2"],
    ["prod", first, "2 commits", "2"],
    [""],
  ]);

  const { code, stdout, stderr } = await run("promote", "main");
  expect([code, stderr]).toEqual([
    0,
    expect.stringContaining(`Pinned prod/eu to ${third}: 2 clusters, in config/prod/eu.yaml`),
  ]);
  expect(stdout).toMatch(
    /^Deployed by moving the pin[^]*api:1 → example.com\/api:3[^]*2 changes on 2 clusters, no risks/,
  );
  expect(read("prod/eu.yaml")).toBe(`${TWO}git:\n  revision: ${commits[2]}\n`);
  expect(git(dir, "status", "--short")).toBe(
    "M config/prod/eu.yaml\n M dist/argocd/prod/eu/applicationset.yaml",
  );
  expect(git(dir, "rev-parse", "HEAD")).toBe(commits[2]);

  const { images } = JSON.parse((await run("images", "--only=prod", "--format=json")).stdout);
  expect(images.filter(({ app }) => app === "api")).toMatchObject([
    { region: "eu", image: "example.com/api:3", revision: commits[2], clusters: ["a", "b"] },
    { region: "us", image: "example.com/api:1", revision: commits[0] },
    { region: "us", image: "example.com/api:3", waiting: commits[0] },
  ]);

  await run("promote", "main");
  expect(read("prod/defaults.yaml")).toBe(`git:\n  revision: "${commits[2]}" # moved by promote\n`);
  expect(await run("promote", "main")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("Every wave has"),
  });
});

it("goes backwards or skips a wave only by force", async () => {
  const { commits, promote, pins, refuses } = await released();
  await refuses("would skip the wave prod/eu", commits[2], { wave: "prod" });
  await promote(commits[2], { wave: "prod", force: true });
  expect(pins()).toBe("1 1 3 3 HEAD");
  await refuses(/prod\/us\/a would go backwards[^]*--wave prod --force/, commits[1], { wave: "prod" });
  await refuses("would go backwards", commits[0]);
  await refuses("test/us/a would go backwards", commits[1], { wave: "test" });
  await promote(commits[0], { force: true });
  await promote(commits[2], { wave: "test" });
  expect(pins()).toBe("1 1 1 1 3");
});

it("pins a fleet that follows a branch, wave after wave, since a pin's commit changes nothing for the rest", async () => {
  const { dir, commits, promote, pins, refuses } = await released(() => ({
    "config/prod/defaults.yaml": "{}",
  }));
  await promote(commits[2], { wave: "prod/eu" });
  const pinned = commit(dir);
  await refuses("prod/us/a would go backwards", commits[1], { wave: "prod" });
  await promote(commits[2], { wave: "prod" });
  expect(pins()).toBe("3 3 3 3 HEAD");
  await promote(pinned, { wave: "prod" });
  expect(pins()).toBe(`3 3 ${pinned} ${pinned} HEAD`);
});

it("does not move another wave's pin through a linked file", async () => {
  const { dir, promote, pins, refuses } = await released();
  symlinkSync("../prod/defaults.yaml", join(dir, "config/test/defaults.yaml"));
  await promote("main");
  expect(pins()).toBe("1 1 1 1 3");
  rmSync(join(dir, "config/prod/us.yaml"));
  symlinkSync("eu.yaml", join(dir, "config/prod/us.yaml"));
  await refuses("cannot be set for prod/eu/a alone", "main");

  // Within one wave, the edit must show under both names.
  writeTree(dir, { "config/defaults.yaml": `${REPO}rollout: {waves: [prod]}\n${APPS}` });
  await promote("main");
  expect(pins()).toBe("3 3 3 3 3");
  expect(readTree(join(dir, "dist"))).toEqual(Object.fromEntries((await compile(dir)).files));
});

it("names a shallow clone as the cause", async () => {
  const { dir, commits } = await released();
  const clone = folder();
  git(clone, "clone", "--depth=1", `file://${dir}`, ".");
  const promote = async () => promoteTo(await openRollout(new Project(clone)), "HEAD", {});
  await expect(promote()).rejects.toThrow(/this clone is shallow[^]*--unshallow/);
  git(clone, "fetch", "--depth=1", "origin", commits[0]);
  await expect(promote()).rejects.toThrow(/this clone is shallow[^]*--unshallow/);
  git(clone, "fetch", "--unshallow");
  expect((await promote()).notices[0]).toMatch(/^Pinned prod\/eu/);
});

it("changes no file when it refuses", async () => {
  const { dir, empty, commits, refuses } = await released();
  await refuses("names no commit", "--all");
  await refuses('Did you mean "prod/eu"?', "main", { wave: "prod/ue" });
  await refuses("has no dist/ for prod/eu/a, prod/eu/b", empty, { wave: "prod/eu", force: true });
  writeTree(dir, { "api/a.yaml": "kind: [" });
  await refuses("invalid YAML", "main");
  git(dir, "checkout", "api");
  writeTree(dir, { "config/prod/eu.yaml": `${TWO}  c: {}\n` });
  await refuses("has no dist/ for prod/eu/c", commits[1]);
  writeTree(dir, { "config/prod/eu.yaml": "clusters: {a: {}}" });
  await refuses("prod/eu/b", commits[1]);
  writeTree(dir, { "config/prod/eu.yaml": `${TWO}git: {revision: {fromCluster: pin}}` });
  await refuses(
    /eu.yaml:4:\d+: the wave prod\/eu cannot be promoted: git.revision comes from the Secret/,
    "main",
  );
});

it("promotes one app past a pin, and shows only that", async () => {
  const { dir, commits, promote, pins } = await released(() => ({
    "config/prod/eu.yaml": "clusters:\n  a: {}\n  b: {apps: {api: null}}\n",
  }));
  const { diff } = await promote(commits[1], { app: "api" });
  expect(diff.changes).toMatchObject([{ app: "api", target: "prod/eu/a", after: "example.com/api:2" }]);
  expect([pins("api"), pins("web")]).toEqual(["2 1 1 1 HEAD", "1 1 1 1 HEAD"]);
  const reviewed = JSON.parse((await fleetc(["-C", dir, "diff", "--format=json"])).stdout).changes;
  expect(reviewed.filter(({ promotion }) => promotion)).toMatchObject([
    { app: "api", targets: ["prod/eu/a"] },
  ]);

  // The cluster b would lose api in one step.
  await expect(promote(commits[2])).rejects.toThrow("api: when the pin moves, Application api is removed");
  expect(pins("web")).toBe("1 1 1 1 HEAD");
  const accept = [
    { risk: "orphaned", app: "api", object: "Application api", reason: "It moves to another owner" },
  ];
  appendFileSync(join(dir, "config/prod/eu.yaml"), stringify({ policy: { accept } }));
  const { diff: rest, notices } = await promote(commits[2]);
  expect(new Set(rest.changes.map(({ app, target }) => `${app} ${target.at(-1)}`))).toEqual(
    new Set(["web a", "web b", "api b"]),
  );
  expect(notices).toContainEqual(expect.stringMatching(/^api stays at .* from config\/prod\/eu.yaml/));
});

it.each([
  [
    "a group's pin",
    (pin) => `groups:\n  edge: {where: {role: edge}, git: {revision: '${pin}'}}\n${TWO}`,
    "3 3",
  ],
  ["a canary that follows its branch", () => "clusters:\n  a: {git: {revision: main}}\n  b: {}\n", "main 3"],
  [
    "a pin in a variable",
    (pin) => `vars: {pin: "${pin}"}\ngit: {revision: "\${fleet.vars.pin}"}\n${TWO}`,
    "3 3",
  ],
  [
    "an entry that is an alias",
    (pin) => `x-one: &one {git: {revision: "${pin}"}}\nclusters:\n  a: *one\n  b: *one\n`,
    "3 3",
  ],
])("handles %s", async (_, region, expected) => {
  const { promote, pins } = await released((pin) => ({ "config/prod/eu.yaml": region(pin) }));
  await promote("main");
  expect(pins()).toBe(`${expected} 1 1 HEAD`);
});

it.each([
  [{ "config/defaults.yaml": `${REPO}rollout: {waves: [prdo]}` }, "prdo matches no cluster"],
  [{ "config/defaults.yaml": `${REPO}rollout: {waves: [prod, prod/us]}` }, "an earlier wave takes"],
  [{ "config/defaults.yaml": `${REPO}rollout: {waves: [a/b/c/d]}` }, "environment[/region[/cluster]]"],
  [{ "config/prod/defaults.yaml": WAVES }, "a fleet has one rollout"],
  [{ "config/prod/us.yaml": "clusters: {a: {rollout: {}}}" }, "cannot have rollout"],
  [
    { "config/prod/defaults.yaml": "apps: {a: {enabled: false, partOf: b, revision: v1.0.0}}" },
    "it is part of b",
  ],
])("reports %j at its line", async (files, message) => {
  const problems = await problemsOf({ "config/defaults.yaml": REPO, "config/prod/us.yaml": TWO, ...files });
  expect(problems).toMatchObject([
    { at: { file: Object.keys(files)[0] }, message: expect.stringContaining(message) },
  ]);
});

describe("an edit", () => {
  const PATH = ["git", "revision"];
  function withString(file, path, value) {
    const { content, refused } = withValues(file, [{ path, value }]);
    return refused.length === 0 ? content : undefined;
  }
  const edit = (text, value = "abc") => withString(Buffer.from(text), PATH, value)?.toString();

  it.each([
    ["git: {revision: 'x'} # why\n", "git: {revision: 'abc'} # why\n"],
    ["git:\n    repo: r # why\n\n# next\nb: 1", "git:\n    repo: r # why\n    revision: abc\n\n# next\nb: 1"],
    ["git: {repo: r,}\n", "git: {repo: r, revision: abc,}\n"],
    ["git: # none\nb: 1\n", "git: # none\n  revision: abc\nb: 1\n"],
    ["git:\n  revision:\nb: 1\n", "git:\n  revision: abc\nb: 1\n"],
    ["---\nb: |\n  text\n...\n", "---\nb: |\n  text\ngit:\n  revision: abc\n...\n"],
    ['{"b": 1}', '{"b": 1, "git": {"revision": "abc"}}'],
    ["x: &x {repo: r}\ngit: *x\n", "x: &x {repo: r}\ngit: {<<: *x, revision: abc}\n"],
    ["git: {revision: &x old}\nb: *x\n", undefined],
    ["x: &x {git: {repo: r}}\n<<: *x\n", undefined],
  ])("of %j gives %j", (before, after) => expect(edit(before)).toBe(after));

  it("makes many at once, in lists too, and names those that it cannot make", () => {
    const text = "a: {v: &x old}\nb: *x\nlist:\n  - {v: 1}\n  - v: '2' # why\nlast:\n  k: 1\n";
    const paths = [["top"], ["a", "v"], ["list", 0, "v"], ["list", 1, "v"], ["last", "on"]];
    const { content, refused } = withValues(
      Buffer.from(text),
      paths.map((path) => ({ path, value: "new" })),
    );
    expect(refused.map(({ path }) => path)).toEqual([["a", "v"]]);
    expect(content.toString()).toBe(
      `a: {v: &x old}\nb: *x\nlist:\n  - {v: new}\n  - v: 'new' # why\nlast:\n  k: 1\n  "on": new\ntop: new\n`,
    );
  });

  it("quotes a commit that would read as a number", () =>
    expect(edit("git: {}", "12e34")).toBe('git: {revision: "12e34"}'));

  const encodings = {
    "UTF-8 with a BOM": (text) => Buffer.from(`\ufeff${text}`),
    "Latin-1": (text) => Buffer.from(text, "latin1"),
    "UTF-16LE": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    "UTF-16BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  };
  it.each(Object.entries(encodings))("keeps %s and its line ends", (_, encode) => {
    for (const end of ["\n", "\r\n", "\r"]) {
      const saved = (text) => encode(text.replaceAll("\n", end));
      expect(withString(saved("# é\nb: 1\n"), PATH, "abc")).toEqual(
        saved("# é\nb: 1\ngit:\n  revision: abc\n"),
      );
    }
  });

  it("sets the value in any document, and only adds to it", () => {
    const keys = fc.constantFrom("a", "b", "c");
    const { tree } = fc.letrec((tie) => ({
      tree: fc.dictionary(
        keys,
        fc.oneof({ maxDepth: 3 }, fc.constantFrom("x", "two\nlines\n", 1, ["x"], []), tie("tree")),
      ),
    }));
    const style = fc.record({
      indent: fc.constantFrom(2, 4),
      collectionStyle: fc.constantFrom("any", "flow"),
    });
    const property = fc.property(
      tree,
      fc.option(tree, { nil: undefined }),
      tree,
      style,
      (top, git, rest, options) => {
        const data = { ...top, git, rest };
        const before = stringify(data, { ...options, aliasDuplicateObjects: false });
        const after = edit(before);
        expect(parse(after)).toEqual(withValue(parse(before), PATH, "abc"));
        expect(after.length - before.length).toBeLessThan(32);
      },
    );
    fc.assert(property, { seed: 17, numRuns: 200 });
  });
});
