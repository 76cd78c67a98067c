import { cpSync, linkSync, mkdirSync, writeFileSync } from "node:fs";
import { workerData } from "node:worker_threads";

export interface FillJob {
  /** The folder to make. */
  readonly folder: string;
  /** Paths and contents. */
  readonly written: readonly (readonly [string, string])[];
  /** Paths to take over from `current`. */
  readonly kept: readonly string[];
  readonly current: string;
}

export function fillFolder({ folder, written, kept, current }: FillJob): void {
  const made = new Set([""]);
  const makeParentOf = (path: string) => {
    const parent = path.slice(0, Math.max(0, path.lastIndexOf("/")));
    if (made.has(parent)) return;
    makeParentOf(parent);
    mkdirSync(`${folder}/${parent}`);
    made.add(parent);
  };

  mkdirSync(folder);
  for (const [path, content] of written) {
    makeParentOf(path);
    // With the encoding spelled out, Node writes the string in one native call.
    writeFileSync(`${folder}/${path}`, content, { flag: "wx", encoding: "utf8" });
  }
  for (const path of kept) {
    makeParentOf(path);
    carryOver(`${current}/${path}`, `${folder}/${path}`);
  }
}

/** A hard link is quick, and keeps the time stamp by which git knows that it need not read the file. */
function carryOver(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch {
    cpSync(from, to, { verbatimSymlinks: true, preserveTimestamps: true });
  }
}

// This module is also the program of the thread that stage.ts starts.
const job = (workerData as { fillJob?: FillJob } | null)?.fillJob;
if (job) fillFolder(job);
