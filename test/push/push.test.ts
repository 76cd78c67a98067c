import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { PAGES } from "../docs/pages.js";
import { readTree, writeTree } from "../support/files.js";
import { git } from "../support/git.js";
import { BIN, run } from "../support/processes.js";
import { missing } from "../support/programs.js";
import { origin, SHOP, withTag } from "./fleet.js";

const BOTS = 5 * Number(process.env.PROPERTY_SCALE ?? 1);

function hook(folder, name, script) {
  writeTree(folder, { [`hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(folder, "hooks", name), 0o755);
}

const stateOf = (clone) => [
  clone.git("rev-parse", "HEAD"),
  clone.git("status", "--porcelain"),
  readTree(join(clone.cwd, "dist")),
  readTree(join(clone.cwd, "config")),
];

describe.skipIf(missing("helm"))("push", () => {
  test("renders a bot's commits, also those that the clone lacks, and names them", async () => {
    const { bare, clone, tagOn } = await origin();
    const [bot, ci] = [clone(), clone()];
    const source = bot.commit(withTag("v2"));
    bot.git("push");
    expect(await ci.run("push")).toMatch(/^0 [^]*Pushed \w+ to origin\/main/);
    expect(tagOn("production")).toBe("v2");
    expect(git(bare, "log", "-1", "--format=%B")).toMatch(
      new RegExp(`^Render ${source.slice(0, 12)}[^]*- shop[^]*- ${source} Change`),
    );
    expect([await ci.run("push"), ci.git("status", "--porcelain")]).toEqual([
      expect.stringContaining("Nothing was pushed"),
      "",
    ]);
  });

  test("after a lost race it puts the clone's own commit on top, and compiles again", async () => {
    const { clone, tagOn } = await origin();
    const [other, ci] = [clone(), clone()];
    other.commit({ "config/staging/defaults.yaml": "apps: {shop: {values: {image: {tag: v3}}}}\n" });
    hook(join(ci.cwd, ".git"), "pre-push", `rm "$0"; env -u GIT_DIR git -C ${other.cwd} push --quiet`);
    ci.commit(withTag("v2"));
    await ci.run("synth");
    expect(await ci.run("push")).toMatch(/^0 [^]*Someone else pushed first/);
    expect([tagOn("staging"), tagOn("production"), await ci.run("check")]).toEqual([
      "v3",
      "v2",
      expect.stringMatching(/^0 /),
    ]);
  });

  test.each([
    [
      "the server refuses",
      (_, bare) => hook(bare, "pre-receive", "echo protected branch; exit 1"),
      /^1 .*refused the push[^]*protected branch/,
    ],
    [
      "there are other changes",
      ({ cwd }) => writeTree(cwd, { "notes.txt": "x" }),
      /^1 .*not committed: notes.txt/,
    ],
    [
      "it is interrupted",
      ({ cwd }) =>
        hook(join(cwd, ".git"), "pre-push", 'kill -TERM "$(cut -d" " -f4 /proc/$PPID/stat)"; sleep 60'),
      /^(?!0 )/,
    ],
  ])("leaves the clone as it was when %s", async (_, spoil, said) => {
    const { bare, clone, tagOn } = await origin();
    const [other, ci] = [clone(), clone()];
    other.commit({ "README.md": "Read me." });
    other.git("push");
    ci.commit(withTag("v2"));
    await ci.run("synth");
    spoil(ci, bare);
    const before = stateOf(ci);
    for (const args of [["push"], ["set", "shop", "image.tag=v9", "--only", "staging", "--push"]]) {
      expect(await ci.run(...args)).toMatch(said);
      expect(stateOf(ci)).toEqual(before);
    }
    expect(tagOn("production")).toBe("v1");
  });

  test("measures a loss from the remote's dist/, whatever the clone has committed", async () => {
    const { clone } = await origin();
    const ci = clone();
    ci.git("rm", "-r", "dist");
    ci.commit({ "config/staging/defaults.yaml": "apps: {shop: {enabled: false}}\n" });
    expect(await ci.run("push")).toMatch(/^1 [^]*risk: orphaned/);
  });

  test(
    "several bots at once: every edit arrives, and each commit passes check",
    { timeout: 900_000 },
    async () => {
      const names = Array.from({ length: BOTS }, (_, index) => `key${index}`);
      const defaults = `image: {${names.map((name) => `${name}: old`).join(", ")}}\n`;
      const { bare, clone } = await origin({ ...SHOP, "chart/values.yaml": defaults });
      const said = await Promise.all(
        names.map((name) => clone().run("set", "shop", `image.${name}=new`, "--push")),
      );
      expect(said.filter((text) => !text.startsWith("0 "))).toEqual([]);
      const reviewer = clone();
      const { data } = parse(
        readFileSync(join(reviewer.cwd, "dist/clusters/staging/us/a/shop/30_configmap_shop.yaml"), "utf8"),
      );
      expect(names.map((name) => data[name])).toEqual(names.map(() => "new"));
      const commits = git(bare, "rev-list", "main").split("\n");
      expect(commits).toHaveLength(BOTS + 1);
      for (const commit of commits) {
        reviewer.git("checkout", commit);
        expect(await reviewer.run("check")).toMatch(/^0 /);
      }
    },
  );

  test("the manual's commands promote a tag, and its GitLab jobs check and render", async () => {
    const { clone, tagOn } = await origin();
    const { blocks } = PAGES.find(({ page }) => page === "docs/automation.md");
    const ci = clone();
    const shell = async (script, env = {}) => {
      const prelude = `fleetc() { "${process.execPath}" "${BIN}" "$@"; }; npx() { "$@"; }`;
      const { code, stderr } = await run("bash", ["-ec", `${prelude}\n${script}`], { cwd: ci.cwd, env });
      expect(code, stderr).toBe(0);
    };
    await shell(blocks.find(({ language }) => language === "sh").code);
    expect([tagOn("staging"), tagOn("production")]).toEqual(["v42", "v42"]);

    const jobs = parse(blocks.find(({ code }) => code.startsWith("# .gitlab-ci.yml")).code);
    const base = ci.git("rev-parse", "HEAD");
    ci.git("checkout", "--detach");
    ci.commit({ "config/staging/us.yaml": "clusters: {a: {apps: {shop: {values: {image: {tag: v43}}}}}}\n" });
    await shell(jobs.check.script[0], { CI_MERGE_REQUEST_DIFF_BASE_SHA: base });
    await shell(jobs.render.script.at(-1), { CI_COMMIT_BRANCH: "main" });
    expect(tagOn("staging")).toBe("v43");
  });
});

describe.skipIf(missing("helm"))("a branch that leaves dist/ to CI", () => {
  test("passes check --base while dist/ is untouched or right, also behind main, and not after a hand edit", async () => {
    const { clone } = await origin();
    const [bot, author] = [clone(), clone()];
    await bot.run("set", "shop", "image.tag=v5", "--only", "staging", "--push");
    author.git("fetch");
    author.commit(withTag("v2"));
    const verdict = async () => (await author.run("check", "--base", "origin/main"))[0];
    const verdicts = [await verdict()];
    await author.run("synth");
    verdicts.push(await verdict());
    author.commit({ "dist/clusters/staging/us/a/shop/30_configmap_more.yaml": "{}" });
    expect([...verdicts, await verdict()]).toEqual(["0", "0", "1"]);
  });

  test("is not promoted until it is rendered, and then the commit that rendered it is named", async () => {
    const { clone } = await origin();
    const ci = clone();
    const promote = (commit) => ci.run("promote", commit, "--wave", "production", "--force");
    const stale = ci.commit(withTag("v2"));
    expect(await promote(stale)).toMatch(/^1 .*has a stale dist\/[^]*No later commit has rendered it/);
    await ci.run("push");
    expect(await promote(stale)).toContain(`Promote ${ci.git("rev-parse", "HEAD").slice(0, 7)}`);
    expect(await promote(ci.commit({ "README.md": "Read me." }))).toMatch(/^0 [^]*Pinned production/);
  });
});
