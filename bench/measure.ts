// What the benchmarks share. Each contestant is a process of its own, timed from its start to its exit.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseDocument } from "yaml";
import { writeTree } from "../test/support/files.js";
import { commit, git } from "../test/support/git.js";
import { installPrograms, PATH, program, ROOT } from "../test/support/programs.js";

/** Workers inherit this, so each process adds a line. */
const REPORT_MEMORY = `data:text/javascript,import fs from "node:fs";
  process.on("exit", () => fs.appendFileSync(process.env.BENCH_MEMORY, process.resourceUsage().maxRSS + " "));`;

installPrograms();

const scratch = mkdtempSync(join(tmpdir(), "fleetc-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export const newFolder = () => mkdtempSync(join(scratch, "run-"));

export function projectOf(files) {
  const project = newFolder();
  writeTree(project, files);
  return project;
}

export function node(...args) {
  // Otherwise a run pays for writing back the files of the one before.
  execFileSync("sync");
  const memory = join(newFolder(), "memory");
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ["--import", REPORT_MEMORY, ...args], {
    cwd: ROOT,
    env: { ...process.env, PATH, BENCH_MEMORY: memory },
    maxBuffer: Infinity,
  });
  if (status !== 0) throw new Error(`${args.join(" ")} failed:\n${stderr}`);
  const seconds = (performance.now() - start) / 1000;
  const peaks = readFileSync(memory, "utf8").trim().split(" ");
  return { seconds, mebibytes: peaks.reduce((sum, peak) => sum + Number(peak), 0) / 1024 };
}

/** Hands data to a contestant, which then has nothing to work out. */
export function asFile(data) {
  const file = join(newFolder(), "input.json");
  writeFileSync(file, JSON.stringify(data));
  return file;
}

/** Runs a program with each list of arguments. The loop has a small process of its own, which is quick to fork. */
export function programLoop(name, runs, atOnce) {
  return node("bench/program-loop.js", program(name), asFile(runs), newFolder(), String(atOnce));
}

export const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);

/** This build, and the built checkout that BENCH_BESIDE names, if one is to be timed in turns with it. */
export const BUILDS = [
  { root: ROOT, prefix: "" },
  ...(process.env.BENCH_BESIDE ? [{ root: resolve(process.env.BENCH_BESIDE), prefix: "beside: " }] : []),
];

export const fleetc = ({ root }, project, ...args) =>
  node(join(root, "lib/cli/main.js"), "-C", project, ...args);

/** A repository for one build alone, with that build's output committed. `within` is the project's folder. */
export function repositoryFor(build, files, within = ".") {
  const repository = newFolder();
  cpSync(files, repository, { recursive: true, verbatimSymlinks: true });
  const project = join(repository, within);
  git(repository, "init");
  fleetc(build, project, "synth");
  commit(repository);
  return project;
}

export function coldSynth(build, project) {
  // ext4 is slow to make files just after it has removed as many, so these are only moved.
  for (const name of [".fleetc", "dist"])
    if (existsSync(join(project, name))) renameSync(join(project, name), join(newFolder(), name));
  return fleetc(build, project, "synth");
}

/** Times a command after an edit. Then the edit is compiled and committed, as a bot would do. */
export function afterEdit(build, project, edit, command) {
  edit(project);
  const result = fleetc(build, project, command);
  if (command !== "synth") fleetc(build, project, "synth");
  commit(project);
  return result;
}

/** Times each `[label, run]` once in each round, and gives each label's median. */
export function inTurns(rows) {
  const rounds = Array.from({ length: ROUNDS }, (_, round) => rows.map(([, run]) => run(round)));
  return rows.map(([label], index) => ({ label, result: median(rounds.map((round) => round[index])) }));
}

let value = 1;

/** Gives one value of an app on one cluster a number that it has not had. `form` may make text of that. */
export function changeOneValue(project, [cluster, app, key], form = (number) => number) {
  const [environment, region, name] = cluster.split("/");
  const file = join(project, `config/${environment}/${region}.yaml`);
  const document = parseDocument(readFileSync(file, "utf8"));
  if (!document.getIn(["clusters", name])) document.setIn(["clusters", name], document.createNode({}));
  document.setIn(["clusters", name, "apps", app, "values", ...key.split(".")], form(++value));
  writeFileSync(file, String(document));
}

export function median(results) {
  return results.toSorted((a, b) => a.seconds - b.seconds)[Math.floor(results.length / 2)];
}

/** Prints a row. With `helm`, it says how many times as fast as that it is. */
export function show(label, { seconds, mebibytes }, helm) {
  const memory = mebibytes === undefined ? "" : `${mebibytes.toFixed(0)} MiB`;
  const ratio = helm === undefined ? "" : `${(helm / seconds).toFixed(1)} ×`;
  console.log(
    `${label.padEnd(56)}${seconds.toFixed(2).padStart(7)} s${memory.padStart(10)}${ratio.padStart(10)}`,
  );
  return seconds;
}
