// Follows each page from top to bottom, in a copy of the example fleet. CONTRIBUTING.md has the notation.
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folder, writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { fleetc, output } from "../support/processes.js";
import { ROOT } from "../support/programs.js";
import { PAGES, patternOf } from "./pages.js";

function exampleProject() {
  const cwd = folder({ "package.json": '{"type": "module"}' });
  for (const name of ["config", "dist", "manifests"])
    cpSync(join(ROOT, name), join(cwd, name), { recursive: true });
  git(cwd, "init");
  commit(cwd);
  return cwd;
}

async function replay(transcript, cwd) {
  for (const [, command, shown] of transcript.matchAll(/^\$ fleetc (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
    const { code, stdout, stderr } = await fleetc(command.split(" "), { cwd });
    expect((stdout + stderr).trim(), command).toMatch(new RegExp(`^${patternOf(shown)}$`));
    expect(code, command).toBe(/^\S+:\d+:\d+: /.test(shown) ? 1 : 0);
  }
}

/** Type-checks the page's charts and runs their tests, against the built package. */
async function testCharts(cwd) {
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/fleetc"));
  for (const name of ["vitest", "@types", "zod"])
    symlinkSync(join(ROOT, "node_modules", name), join(cwd, "node_modules", name));
  cpSync(join(ROOT, "template/tsconfig.json"), join(cwd, "tsconfig.json"));
  await output(join(ROOT, "node_modules/.bin/tsc"), ["--noEmit"], { cwd });
  const report = await output(join(ROOT, "node_modules/.bin/vitest"), ["run", "--testTimeout=120000"], {
    cwd,
    env: { NO_COLOR: "1" },
  });
  expect(report).toMatch(/Tests +\d+ passed/);
}

// The commands that need a server run in test/cluster.
const isRunnable = ({ language, code }) => language === "console" && !code.includes("--kubeconfig");
const runnable = PAGES.filter(({ page, blocks }) => page !== "docs/tutorial.md" && blocks.some(isRunnable));

it.each(runnable)("$page does what it shows", async ({ blocks }) => {
  const cwd = exampleProject();
  // The README's template has a test of its own.
  for (const { language, code, path, body } of blocks.filter((block) => !block.body.startsWith("{{-"))) {
    if (isRunnable({ language, code })) await replay(code, cwd);
    else if (path?.startsWith("dist/"))
      expect(readFileSync(join(cwd, path), "utf8")).toMatch(new RegExp(patternOf(body)));
    // JSON has no comments.
    else if (path) writeTree(cwd, { [path]: path.endsWith(".json") ? body : code });
  }
  if (blocks.some(({ path }) => path?.endsWith(".test.ts"))) await testCharts(cwd);
});

it("the README's template is the one that its chart becomes", async () => {
  const [chart, template] = PAGES[0].blocks.filter(({ path }) => path);
  const config = { "config/defaults.yaml": "git: {repo: https://git.example.com/a.git}\napps: {queues: {}}" };
  const cwd = folder({ ...config, "config/a/b.yaml": "clusters: {c: {}}", [chart.path]: chart.body });
  expect((await fleetc(["synth"], { cwd })).code).toBe(0);
  expect(readFileSync(join(cwd, template.path), "utf8")).toBe(template.body);
});
