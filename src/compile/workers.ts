// Several regions compile in processes of their own. Threads get no signals, and so could not end the programs that they start.
import { mkdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { caching } from "../base/cache.js";
import { attempt, InputError } from "../base/errors.js";
import { packagePath } from "../base/package.js";
import type { Problem } from "../base/problem.js";
import { startProgram, supervision } from "../base/programs.js";
import type { FileEdits, Project } from "../base/project.js";
import { withScratchFolder } from "../base/scratch.js";
import { listSome } from "../base/text.js";
import { filesOfRegion, type RegionFiles } from "../config/discover.js";
import type { TaskOptions, TaskResult } from "./task.js";

/** The one message that a worker gets. */
export interface WorkerSetup {
  readonly root: string;
  readonly drafts: FileEdits;
  readonly regions: readonly RegionFiles[];
  readonly options: TaskOptions;
  readonly seat: Seat;
  readonly caching: Omit<typeof caching, "claims">;
  readonly supervision: Omit<typeof supervision, "onSlow">;
}

/** A worker's place among those of a run. The process that starts the others is number 0. */
interface Seat {
  readonly number: number;
  readonly amount: number;
  /** The folder in which they claim regions and renders. */
  readonly claims: string;
}

/** What a worker sends for each region, or once if it has to stop. */
export interface WorkerReply {
  /** A `TaskResult` as JSON, which is quicker to send than its objects. */
  readonly json?: string;
  readonly refusal?: readonly Problem[];
}

/** Each worker loads fleetc and the charts again. The size of their config is all that is known of regions ahead. */
const LEAST_CONFIG = 30_000;

/** How many workers some regions are worth. With fewer than two, they compile in this process. */
export function workersFor(project: Project, regions: readonly RegionFiles[]): number {
  // From its sources, as under `cdk8s synth` in a checkout, each worker would have to compile all of fleetc.
  if (import.meta.url.endsWith(".ts")) return 0;
  const chosen = Number(process.env.FLEETC_WORKERS);
  if (chosen > 0) return Math.min(regions.length, chosen);
  const reader = project.fork();
  const files = new Set(regions.flatMap((region) => filesOfRegion(reader, region)));
  const size = [...files].reduce((sum, file) => sum + (attempt([], () => reader.text(file).length) ?? 0), 0);
  return size < LEAST_CONFIG ? 0 : Math.min(regions.length, availableParallelism());
}

/** Each worker has one region for a start. Any other goes to the first that asks. */
export function claimRegion({ number, amount, claims }: Seat, index: number): boolean {
  if (index < amount) return index === number;
  return mkdirSync(join(claims, `region-${index}`), { recursive: true }) !== undefined;
}

/** This process is one of the workers. */
export async function runInWorkers(
  project: Project,
  regions: readonly RegionFiles[],
  amount: number,
  options: TaskOptions,
  onResult: (done: TaskResult) => void,
): Promise<void> {
  const unfinished = new Set(regions.map(({ id }) => id));
  const refusals: Problem[] = [];
  function finish(done: TaskResult): void {
    unfinished.delete(done.result.id);
    onResult(done);
  }
  function onReply({ json, refusal = [] }: WorkerReply): void {
    if (json !== undefined) finish(JSON.parse(json) as TaskResult);
    refusals.push(...refusal);
  }

  await withScratchFolder(async (claims) => {
    const seat = (number: number): Seat => ({ number, amount, claims });
    const atOnce = Math.min(Math.ceil((availableParallelism() + 1) / amount), supervision.atOnce);
    const shared = {
      root: project.root,
      drafts: project.drafts,
      regions,
      options,
      caching,
      supervision: { milliseconds: supervision.milliseconds, atOnce },
    };
    const others = Array.from({ length: amount - 1 }, (_, index) =>
      startWorker({ ...shared, seat: seat(index + 1) }, onReply),
    );
    const ended = Promise.all(others.map(({ child }) => child));
    caching.claims = claims;
    try {
      const { runTasks } = await import("./task.js");
      await runTasks(project, regions, options, finish, (index) => claimRegion(seat(0), index));
      await ended;
    } finally {
      caching.claims = undefined;
      for (const { stop } of others) stop();
      await ended;
    }
  });

  if (refusals.length > 0) throw new InputError(refusals);
  if (unfinished.size === 0) return;
  const remedy = "Check that no chart calls process.exit(), and that there is enough memory.";
  throw InputError.of(undefined, `the run ended before it had finished ${listSome([...unfinished])}`, remedy);
}

function startWorker(setup: WorkerSetup, onReply: (reply: WorkerReply) => void) {
  const worker = startProgram(process.execPath, [...process.execArgv, packagePath("lib/cli/worker.js")], {
    // What a chart logs is no result.
    stdio: ["ignore", 2, 2],
    ipc: true,
    buffer: false,
    // So that it ends its own programs.
    killSignal: "SIGTERM",
  });
  worker.child.on("message", onReply);
  // A message to a worker that has died is lost, and its end is what gets reported.
  worker.child.send(setup, () => undefined);
  return worker;
}
