// What the parts of `synth` share.
import type { Recorded } from "../../compile/stored-results.js";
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

/** Tells `--watch` what this run has read, if it started this process. */
export async function tellWatcher(records: readonly Recorded[]): Promise<void> {
  if (!process.env.FLEETC_WATCHED) return;
  const all: Recorded = {
    reads: records.flatMap(({ reads }) => reads),
    hasUnknownReads: records.some(({ hasUnknownReads }) => hasUnknownReads),
  };
  await new Promise((sent) => process.send?.(all, sent) ?? sent(null));
}
