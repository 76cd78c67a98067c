// Several regions compile in processes of their own. Threads get no signals, and so could not end the programs that they start.
import { availableParallelism } from "node:os";
import { caching } from "../base/cache.js";
import { attempt, InputError } from "../base/errors.js";
import { packagePath } from "../base/package.js";
import type { Problem } from "../base/problem.js";
import { startProgram, supervision } from "../base/programs.js";
import type { FileEdits, Project } from "../base/project.js";
import { withScratchFolder } from "../base/scratch.js";
import { filesOfRegion, type RegionFiles } from "../config/discover.js";
import type { TaskOptions, TaskResult } from "./task.js";

/** A worker's first message. Each later one is a `RegionFiles`. */
export interface WorkerSetup {
  readonly root: string;
  readonly drafts: FileEdits;
  readonly options: TaskOptions;
  readonly caching: typeof caching;
  readonly supervision: Omit<typeof supervision, "onSlow">;
}

/** A worker's answer to a region. */
export interface WorkerReply {
  readonly id: string;
  /** A `TaskResult` as JSON, which is quicker to send than its objects. */
  readonly json?: string;
  readonly refusal?: readonly Problem[];
}

/** While one region waits for Helm, or for the next message, another has work to do. */
export const REGIONS_AT_ONCE = 2;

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

export async function runInWorkers(
  { root, drafts }: Project,
  regions: readonly RegionFiles[],
  amount: number,
  options: TaskOptions,
  onResult: (done: TaskResult) => void,
): Promise<void> {
  const waiting = [...regions];
  await withScratchFolder(async (claims) => {
    const atOnce = Math.ceil((availableParallelism() + 1) / amount);
    const setup: WorkerSetup = {
      root,
      drafts,
      options,
      caching: { ...caching, claims },
      supervision: { milliseconds: supervision.milliseconds, atOnce: Math.min(atOnce, supervision.atOnce) },
    };
    const workers = Array.from({ length: amount }, () => startWorker(setup));
    async function keepBusy(worker: (typeof workers)[number]): Promise<void> {
      for (let region = waiting.shift(); region; region = waiting.shift())
        onResult(await worker.compile(region));
    }
    try {
      await Promise.all(Array.from({ length: REGIONS_AT_ONCE }, () => workers.map(keepBusy)).flat());
    } finally {
      await Promise.all(workers.map((worker) => worker.end()));
    }
  });
}

function startWorker(setup: WorkerSetup) {
  const { child, stop } = startProgram(
    process.execPath,
    [...process.execArgv, packagePath("lib/cli/worker.js")],
    {
      // What a chart logs is no result.
      stdio: ["ignore", 2, 2],
      ipc: true,
      buffer: false,
      // So that it ends its own programs.
      killSignal: "SIGTERM",
    },
  );
  const replies = new Map<string, (reply: WorkerReply) => void>();
  child.on("message", (reply: WorkerReply) => replies.get(reply.id)?.(reply));
  // A message to a worker that has died is lost, and its end is what gets reported.
  const send = (message: WorkerSetup | RegionFiles) => child.send(message, () => undefined);
  send(setup);
  return {
    async compile(region: RegionFiles): Promise<TaskResult> {
      const replied = new Promise<WorkerReply>((resolve) => replies.set(region.id, resolve));
      send(region);
      const { json, refusal }: Omit<WorkerReply, "id"> = await Promise.race([
        replied,
        child.then(() => ({})),
      ]);
      if (json !== undefined) return JSON.parse(json) as TaskResult;
      if (refusal) throw new InputError(refusal);
      const remedy = "Check that no chart calls process.exit(), and that there is enough memory.";
      throw InputError.of(undefined, `the run ended before it had finished ${region.id}`, remedy);
    },
    async end(): Promise<void> {
      if (child.connected) child.disconnect();
      await child;
      stop();
    },
  };
}
