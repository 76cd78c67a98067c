// Running other programs, so that none hangs in silence and none outlives this one.
import { spawn, type ChildProcess, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { TimeoutError } from "./errors.js";

/** The command line sets these. */
export const supervision: { milliseconds: number; onSlow?: (task: string) => void } = {
  milliseconds: 120_000,
};

const SLOW_MILLISECONDS = 5000;

export interface ProgramOptions {
  /** What the run is for, as a notice names it: "helm template for app web". */
  readonly task: string;
  readonly input?: string | Buffer;
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
}

export interface ProgramResult {
  /** Null when a signal ended it. */
  readonly code: number | null;
  readonly stdout: Buffer;
  readonly stderr: string;
}

/** Runs a program to its end, whatever its exit code. Rejects with the system's error if it cannot start. */
export async function runProgram(
  name: string,
  args: readonly string[],
  options: ProgramOptions,
): Promise<ProgramResult> {
  const { task, input = "", cwd, env } = options;
  const { child, stop } = startProgram(name, args, { cwd, env });
  try {
    child.stdin?.on("error", () => undefined).end(input);
    const read = async (stream: ChildProcess["stdout"]) => Buffer.concat((await stream?.toArray()) ?? []);
    const [, stdout, stderr] = await supervised(
      task,
      Promise.all([once(child, "close"), read(child.stdout), read(child.stderr)]),
    );
    return { code: child.exitCode, stdout, stderr: stderr.toString() };
  } finally {
    stop();
  }
}

/** Names a run that is slow, and rejects with a TimeoutError past the limit. The caller then ends the program. */
export function supervised<Result>(task: string, run: Promise<Result>): Promise<Result> {
  const slow = setTimeout(() => supervision.onSlow?.(task), SLOW_MILLISECONDS);
  return new Promise<Result>((resolve, reject) => {
    const giveUp = () =>
      reject(new TimeoutError(`${task} was ended after ${supervision.milliseconds / 1000} s`));
    const limit = setTimeout(giveUp, Math.min(supervision.milliseconds, 2 ** 31 - 1));
    run
      .then(resolve, reject)
      .finally(() => clearTimeout(limit))
      .catch(reject);
  }).finally(() => clearTimeout(slow));
}

/** Starts a program in a process group of its own. `stop` ends the group, and so does the end of this process. */
export function startProgram(name: string, args: readonly string[], options: SpawnOptions) {
  // The handlers come first: a signal in between would otherwise leave the child behind.
  const stop = cleanUpAtExit(() => {
    try {
      if (child.pid !== undefined) process.kill(-child.pid, "SIGKILL");
    } catch {
      child.kill("SIGKILL");
    }
  });
  const child = spawn(name, args, { ...options, detached: process.platform !== "win32" });
  return { child, stop };
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const cleanUps = new Set<() => void>();

function cleanUpAll(): void {
  for (const cleanUp of [...cleanUps].reverse()) cleanUp();
}

/** With the handlers gone, the signal does what it would have done. */
function onSignal(signal: NodeJS.Signals): void {
  cleanUpAll();
  process.kill(process.pid, signal);
}

/** Runs `step` once: when the returned function is called, or else when this process ends. */
export function cleanUpAtExit(step: () => void): () => void {
  // A handler cannot run while a compile holds the thread, so there is one only while it is needed.
  const listen = (verb: "on" | "off") => {
    process[verb]("exit", cleanUpAll);
    for (const signal of SIGNALS) process[verb](signal, onSignal);
  };
  const cleanUp = () => {
    if (!cleanUps.delete(cleanUp)) return;
    step();
    if (cleanUps.size === 0) listen("off");
  };
  if (cleanUps.size === 0) listen("on");
  cleanUps.add(cleanUp);
  return cleanUp;
}
