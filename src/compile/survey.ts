// What an output folder holds. Every file is read at every run, so neither its size nor its time plays a part.
import { once as nextEvent } from "node:events";
import { Worker } from "node:worker_threads";
import { blobIdOfFile } from "../base/digest.js";
import { listFiles } from "../base/files.js";
import { once } from "../base/memo.js";
import { packagePath } from "../base/package.js";
import { isForeign, isForeignFolder } from "../model/layout.js";

/** The blob id of each file, by its path. Another program's file has none, nor has one that cannot be read. */
export type Survey = ReadonlyMap<string, string | undefined>;

/** The paths in an output folder. A folder that is foreign as a whole is one path, which ends in a slash. */
export function listOutput(folder: string): string[] {
  return listFiles(folder, isForeignFolder);
}

export function surveyOutput(folder: string): Survey {
  return surveyParts(partsOf(folder));
}

/** An output folder in parts, which two threads take in turn. */
export interface Parts {
  readonly folder: string;
  /** Files, and the folders of regions, which end in a slash. */
  readonly paths: readonly string[];
  /** How many are taken. */
  readonly taken: Int32Array;
}

function partsOf(folder: string): Parts {
  const paths = listFiles(folder, (path) => path.split("/").length === 3 || isForeignFolder(path));
  return { folder, paths, taken: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)) };
}

/** Surveys parts until none is left. */
export function surveyParts({ folder, paths, taken }: Parts): Map<string, string | undefined> {
  const survey = new Map<string, string | undefined>();
  const take = () => paths[Atomics.add(taken, 0, 1)];
  for (let part = take(); part !== undefined; part = take()) {
    const isOpen = part.endsWith("/") && !isForeignFolder(part.slice(0, -1));
    for (const path of isOpen ? listFiles(folder, isForeignFolder, part) : [part])
      survey.set(path, isForeign(path) ? undefined : blobIdOfFile(`${folder}/${path}`));
  }
  return survey;
}

/** With fewer parts, the survey is over before a thread has started. */
const FEWEST_FOR_THREAD = 100;

/**
 * Sets a thread to work, since a survey takes as long as compiling a region of a large fleet.
 * The function that this returns does what is left.
 */
export function startSurvey(folder: string): () => Promise<Survey> {
  const parts = partsOf(folder);
  // A thread cannot load TypeScript, which is what fleetc is when it runs from a checkout.
  if (parts.paths.length < FEWEST_FOR_THREAD || import.meta.url.endsWith(".ts"))
    return once(() => Promise.resolve(surveyParts(parts)));

  const thread = new Worker(packagePath("lib/cli/survey.js"), { workerData: parts, execArgv: [] });
  const answer = nextEvent(thread, "message") as Promise<[Survey]>;
  // It is awaited later, unless the run ends first.
  answer.catch(() => undefined);
  return once(async () => {
    const own = surveyParts(parts);
    const [others] = await answer;
    for (const [path, id] of others) own.set(path, id);
    return own;
  });
}
