// What the parts of `synth` share.
import type { Read } from "../../base/questions.js";
import { count } from "../../base/text.js";
import type { RunOutcome } from "../../compile/last-run.js";
import type { Selection } from "../../model/selection.js";

export interface SynthFlags {
  readonly out?: string;
  readonly only?: Selection[];
  readonly overlay?: string[];
  readonly allowRemoval?: boolean;
  readonly updateLock?: boolean;
  readonly watch?: boolean;
  readonly diff?: boolean;
}

/** Whether the run gives the fleet's own output, and all of it. */
export const isWhole = ({ only, overlay }: SynthFlags) => only === undefined && overlay === undefined;

export function summaryOf(
  { clusters, files }: Omit<RunOutcome, "warnings">,
  name: string,
  changes: readonly string[],
): string {
  return `Compiled ${count(clusters, "cluster")} into ${name}: ${count(files, "file")}, ${changes.join(", ") || "none changed"}.`;
}

/** What a run that `--watch` started has read. */
export interface WatchedRun {
  readonly reads: readonly Read[];
  readonly hasUnknownReads: boolean;
}

/** Does nothing unless `--watch` started this process. */
export async function tellWatcher(run: WatchedRun): Promise<void> {
  if (process.env.FLEETC_WATCHED) await new Promise((sent) => process.send?.(run, sent) ?? sent(null));
}
