// The one runner of other programs, so that none hangs in silence and none outlives this one.
import { availableParallelism } from "node:os";
import type { Readable } from "node:stream";
import { execa, execaSync, type Options } from "execa";
import pLimit from "p-limit";
import { onExit } from "signal-exit";
import { TimeoutError } from "./errors.js";
import { once } from "./memo.js";

/** The command line sets these, for the whole process. */
export const supervision: {
  milliseconds: number;
  onSlow?: (task: string) => void;
  /** How many programs `inTurn` lets run. One more than there are cores, so that none idles while a result is read. */
  atOnce: number;
} = { milliseconds: 120_000, atOnce: Math.min(8, availableParallelism() + 1) };

const queue = once(() => pLimit(supervision.atOnce));

/** For programs that run by the hundred. */
export const inTurn = <Result>(work: () => Promise<Result>): Promise<Result> => queue()(work);

const SLOW_MILLISECONDS = 5000;
const TICK_MILLISECONDS = 100;

/**
 * The environment for a Go program that runs by the hundred. With Go's defaults a short run spends a third of its
 * time collecting garbage, and a tenth on threads that find no free core.
 */
export function forShortGoRun(env = process.env): NodeJS.ProcessEnv {
  return { GOGC: "off", GOMEMLIMIT: "400MiB", GOMAXPROCS: "1", ...env };
}

export interface ProgramOptions {
  /** What the run is for, as a notice names it: "helm template for app web". */
  readonly task: string;
  readonly input?: string | Buffer;
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
}

export interface ProgramResult {
  /** Undefined when a signal ended it. */
  readonly code: number | undefined;
  readonly stdout: Buffer;
  readonly stderr: string;
}

/**
 * Runs a program to its end, whatever its exit code. Rejects with the system's error if it cannot start, and with a
 * TimeoutError past the limit.
 */
export async function runProgram(
  name: string,
  args: readonly string[],
  { task, input = "", cwd, env }: ProgramOptions,
): Promise<ProgramResult> {
  const { child, stop } = startProgram(name, args, { cwd, env, input, buffer: false });
  // execa would copy a large output many times.
  const [stdout, stderr] = [chunksOf(child.stdout), chunksOf(child.stderr)];
  const { limit, stopClock } = startClock(task);
  try {
    const { exitCode, cause } = await Promise.race([child, limit]);
    if (child.pid === undefined) throw cause;
    return { code: exitCode, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() };
  } finally {
    stopClock();
    stop();
  }
}

/**
 * Tells of a slow program, and rejects past the limit. The clock counts ticks, and so stands still while a compile
 * holds the thread: a program that waits for its output to be read is not slow.
 */
function startClock(task: string) {
  let waited = 0;
  let ticks: NodeJS.Timeout | undefined;
  const limit = new Promise<never>((_, reject) => {
    ticks = setInterval(() => {
      waited += TICK_MILLISECONDS;
      if (waited === SLOW_MILLISECONDS) supervision.onSlow?.(task);
      if (waited >= supervision.milliseconds)
        reject(new TimeoutError(`${task} was ended after ${supervision.milliseconds / 1000} s`));
    }, TICK_MILLISECONDS);
  });
  return { limit, stopClock: () => clearInterval(ticks) };
}

/** A list that grows by what a stream gives. */
function chunksOf(stream: Readable): Buffer[] {
  const chunks: Buffer[] = [];
  stream.on("data", (chunk: Buffer) => chunks.push(chunk));
  return chunks;
}

/** As `runProgram`, for a quick run that must not yield, as in a step of `cleanUpAtExit`. */
export function runProgramNow(
  name: string,
  args: readonly string[],
  { input = "", cwd, env }: ProgramOptions,
): ProgramResult {
  const options = {
    cwd,
    env,
    input,
    encoding: "buffer",
    maxBuffer: Infinity,
    stripFinalNewline: false,
    reject: false,
  } as const;
  const { exitCode, signal, stdout, stderr, cause } = execaSync(name, args, options);
  if (exitCode === undefined && signal === undefined) throw cause;
  return { code: exitCode, stdout: asBuffer(stdout), stderr: asBuffer(stderr).toString() };
}

const asBuffer = ({ buffer, byteOffset, length }: Uint8Array) => Buffer.from(buffer, byteOffset, length);

/**
 * Starts a program in a process group of its own. `stop` ends the group, and so does the end of this process.
 * `env` is the whole environment. A failure is a result, and no rejection.
 */
export function startProgram<const Given extends Options>(
  name: string,
  args: readonly string[],
  options: Given,
) {
  // The handler comes first: a signal in between would otherwise leave the child behind.
  const stop = cleanUpAtExit(() => {
    const signal = options.killSignal ?? "SIGKILL";
    try {
      if (child.pid !== undefined) process.kill(-child.pid, signal);
    } catch {
      child.kill(signal);
    }
  });
  const child = execa(name, args, {
    ...options,
    detached: process.platform !== "win32",
    extendEnv: options.env === undefined,
    cleanup: false,
    reject: false,
  });
  return { child, stop };
}

const cleanUps = new Set<() => void>();
let stopListening: (() => void) | undefined;

/** Runs `step` once: when the returned function is called, or else when this process ends. The latest step goes first. */
export function cleanUpAtExit(step: () => void): () => void {
  // A handler cannot run while a compile holds the thread, so there is one only while it is needed.
  if (cleanUps.size === 0) {
    stopListening = onExit(() => {
      for (const one of [...cleanUps].reverse()) one();
    });
  }
  const cleanUp = () => {
    if (!cleanUps.delete(cleanUp)) return;
    step();
    if (cleanUps.size === 0) stopListening?.();
  };
  cleanUps.add(cleanUp);
  return cleanUp;
}
