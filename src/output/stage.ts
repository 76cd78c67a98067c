import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { Refusal } from "../problems/refusal.js";
import type { Comparison } from "./compare.js";
import type { Files } from "./files.js";
import { fillFolder, type FillJob } from "./fill-folder.js";

/** Builds the next tree in `folder`, on another thread, from new content and what stays of the `current` one. */
export async function stage(
  folder: string,
  current: string,
  files: Files,
  { missing, edited, kept }: Comparison,
): Promise<void> {
  const paths = [...missing, ...edited];
  paths.forEach(refuseEscape);
  const fillJob: FillJob = {
    folder,
    current,
    kept,
    written: paths.map((path) => [path, files.get(path) ?? ""]),
  };

  // A thread cannot load TypeScript, which is what fleetc is when it runs from a checkout.
  if (import.meta.url.endsWith(".ts")) fillFolder(fillJob);
  else
    await once(
      new Worker(new URL("fill-folder.js", import.meta.url), { workerData: { fillJob }, execArgv: [] }),
      "exit",
    );
}

/** Every name is validated long before this. It is checked again here because a miss would write anywhere. */
function refuseEscape(path: string): void {
  if (/(?:^|\/)\.{0,2}(?:\/|$)|[\\\0]/.test(path)) {
    throw Refusal.of(
      undefined,
      `"${path}" is not a path inside the output folder`,
      "Rename what it is named after.",
    );
  }
}
