// Compiles at each save. Each run is a process of its own, so it loads the charts' code afresh, and the cache makes it quick.
import { once } from "node:events";
import { basename, dirname, relative, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { watch } from "chokidar";
import { errorMessage } from "../../base/errors.js";
import { isWithin } from "../../base/files.js";
import { startProgram } from "../../base/programs.js";
import { Project } from "../../base/project.js";
import { FILE_QUESTIONS, NAMES, TREE, TREE_DIGEST, type Read } from "../../base/questions.js";
import type { Recorded } from "../../compile/stored-results.js";
import { LOCK_FILE } from "../../config/lock.js";
import { report } from "../terminal.js";

/** An editor saves in several steps, and git switches branches in many. */
const SETTLE_MILLISECONDS = 100;

/** What no compile reads, what a compile writes, and what editors leave behind. */
const IGNORED = /^(?:node_modules|\.git|\.cdk8s|\.terraform|\..*fleetc|\.fleetc|\.#.*|\..*\.sw.|.*~)$/;

/** Never resolves. `output` is the folder that the runs write. */
export async function watchProject(project: Project, output: string): Promise<never> {
  const written = [output, project.absolute("dist"), project.cache.root];
  for (;;) {
    const started = Date.now();
    const { run, hasFailed } = await runOnce();
    const { roots, isWatched } = watchedPaths(project, run);
    const watcher = watch(roots, {
      ignored: (path) => written.includes(path) || !isWatched(path),
      alwaysStat: true,
    });
    watcher.on("error", (thrown) => report(`Some files cannot be watched: ${errorMessage(thrown)}`));

    // The first scan shows what was saved while the run was under way.
    const during = { saved: false };
    watcher.on("add", (path, stats) => {
      const time = stats?.ctimeMs ?? 0;
      during.saved ||= time > started && time <= Date.now() && path !== project.absolute(LOCK_FILE);
    });
    await once(watcher, "ready");
    const changed = new Promise((resolve) => watcher.once("all", resolve));
    if (!during.saved && project.hasSameFiles(run.reads.filter(isCompared))) {
      const kept = hasFailed ? `${relative(project.root, output)}${sep} is as it was. ` : "";
      report(`${kept}Watching for changes.`);
      await changed;
    }
    await watcher.close();
    await sleep(SETTLE_MILLISECONDS);
  }
}

async function runOnce(): Promise<{ run: Recorded; hasFailed: boolean }> {
  const args = [
    ...process.execArgv,
    ...process.argv.slice(1).map((arg) => (arg === "--watch" ? "--diff" : arg)),
  ];
  const { child, stop } = startProgram(process.execPath, args, {
    stdio: ["ignore", "inherit", "inherit"],
    ipc: true,
    // So that the run ends its own programs.
    killSignal: "SIGTERM",
    env: { ...process.env, FLEETC_WATCHED: "1" },
  });
  const { ipcOutput, exitCode } = await child;
  stop();
  // A run that crashes says nothing of what it read.
  const run = (ipcOutput[0] as Recorded | undefined) ?? { reads: [], hasUnknownReads: true };
  return { run, hasFailed: exitCode !== 0 };
}

/** A run writes the lock after it has read it. */
const isCompared = (read: Read) => isAboutFile(read) && read[1][0] !== LOCK_FILE;

const isAboutFile = ([name]: Read) => FILE_QUESTIONS.some((question) => question.name === name);

/** Each path that was read, with the folders that lead to it, since it may appear or be replaced. */
function watchedPaths(project: Project, { reads, hasUnknownReads }: Recorded) {
  const pathsOf = (some: readonly Read[]) => some.map(([, [path = ""]]) => project.absolute(path));
  const askedBy = ({ name }: { name: string }) => pathsOf(reads.filter(([question]) => question === name));
  const trees = [...askedBy(TREE), ...askedBy(TREE_DIGEST), ...(hasUnknownReads ? [project.root] : [])];
  const listed = new Set(askedBy(NAMES));

  const paths = new Set<string>();
  for (let path of [project.absolute(LOCK_FILE), ...pathsOf(reads.filter(isAboutFile))])
    for (; !paths.has(path); path = dirname(path)) paths.add(path);
  const holdsAll = (folder: string) =>
    [...paths].every((path) => isWithin(folder, path) || isWithin(path, folder));
  let root = project.root;
  while (!holdsAll(root)) root = dirname(root);

  const isWatched = (path: string) =>
    paths.has(path) ||
    (!IGNORED.test(basename(path)) &&
      (listed.has(dirname(path)) || trees.some((tree) => isWithin(tree, path))));
  return { roots: [root], isWatched };
}
