// What the benchmarks share. Each contestant is a process of its own, timed from its start to its exit.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { writeTree } from "../test/support/files.js";
import { installPrograms, PATH, ROOT } from "../test/support/programs.js";

const REPORT_MEMORY = `data:text/javascript,import fs from "node:fs";
  process.on("exit", () => fs.writeSync(3, String(process.resourceUsage().maxRSS)));`;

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
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, ["--import", REPORT_MEMORY, ...args], {
    cwd: ROOT,
    env: { ...process.env, PATH },
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  if (status !== 0) throw new Error(`${args.join(" ")} failed:\n${output[2]}`);
  return { seconds: (performance.now() - start) / 1000, mebibytes: Number(output[3]) / 1024 };
}

export const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);

/** This build, and the built checkout that BENCH_BESIDE names, if one is to be timed in turns with it. */
export const BUILDS = [
  { root: ROOT, prefix: "" },
  ...(process.env.BENCH_BESIDE ? [{ root: resolve(process.env.BENCH_BESIDE), prefix: "beside: " }] : []),
];

export const fleetc = ({ root }, project, ...args) =>
  node(join(root, "lib/cli/main.js"), "-C", project, ...args);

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
