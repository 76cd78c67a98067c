// What an output folder holds. Every file is read at every run, so neither its size nor its time plays a part.
import { once } from "node:events";
import { parentPort, Worker, workerData } from "node:worker_threads";
import { blobIdOfFile } from "../base/digest.js";
import { listFiles } from "../base/files.js";
import { packagePath } from "../base/package.js";
import { isForeign, isForeignFolder } from "../model/layout.js";

/** The blob id of each file, by its path. Another program's file has none, nor has one that cannot be read. */
export type Survey = ReadonlyMap<string, string | undefined>;

/** The paths in an output folder. A folder that is foreign as a whole is one path, which ends in a slash. */
export function listOutput(folder: string): string[] {
  return listFiles(folder, isForeignFolder);
}

export function surveyOutput(folder: string): Survey {
  return new Map(
    listOutput(folder).map((path) => [path, isForeign(path) ? undefined : blobIdOfFile(`${folder}/${path}`)]),
  );
}

/** The same on another thread, since it takes as long as compiling a region of a large fleet. */
export async function surveyMeanwhile(folder: string): Promise<Survey> {
  // A thread cannot load TypeScript, which is what fleetc is when it runs from a checkout.
  if (import.meta.url.endsWith(".ts")) return surveyOutput(folder);
  const thread = new Worker(packagePath("lib/cli/survey.js"), {
    workerData: { survey: folder },
    execArgv: [],
  });
  const [survey] = (await once(thread, "message")) as [Survey];
  return survey;
}

// This module is also that thread's program.
const { survey: folder } = (workerData ?? {}) as { survey?: string };
if (folder !== undefined) parentPort?.postMessage(surveyOutput(folder));
