import { count } from "../data/text.js";
import { groupBy } from "../data/memo.js";
import { Refusal } from "../problems/refusal.js";
import type { Files } from "./files.js";
import { ownerOf } from "./layout.js";

/** Stops a run that would take whole clusters out of the output, since Argo CD acts on that at once. */
export function refuseClusterRemoval(removed: readonly string[], files: Files): void {
  if (removed.length === 0) return;
  const clusterOf = (path: string) => (ownerOf(path).length === 3 ? ownerOf(path).join("/") : undefined);
  const staying = new Set([...files.keys()].map(clusterOf));
  const going = [...groupBy(removed, clusterOf)].filter(([id]) => id !== undefined && !staying.has(id));
  if (going.length === 0) return;
  const lines = going.map(([id = "", lost]) => `  ${id} (${count(lost.length, "file")})`);
  const remedy =
    "If that is meant, run again with --allow-removal, or with FLEETC_ALLOW_REMOVAL=1 under cdk8s synth.";
  throw Refusal.of(
    undefined,
    `this would remove ${count(going.length, "cluster")} from the output`,
    [...lines, remedy].join("\n"),
  );
}
