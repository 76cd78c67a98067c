// A run lasts seconds and has few hot loops, so most of V8's optimizing costs more time than it saves.
import { setFlagsFromString } from "node:v8";

let isTuned = false;

/** Only the command line does this, since it holds for the whole process. */
export function tuneEngine(): void {
  isTuned = true;
  setFlagsFromString("--no-turbo-inlining");
  // Most of what a run makes stays until its end, so the young generation should reach its full size at once.
  setFlagsFromString("--semi-space-growth-factor=16");
  optimizeAfter(700_000);
}

/** For work that keeps every core busy, and so leaves none for the optimizer. */
export function optimizeLess(): void {
  if (isTuned) optimizeAfter(2_000_000);
}

/** A function is optimized once it has run so many bytes of its code. Only Node 20 knows this flag. */
function optimizeAfter(bytes: number): void {
  if (process.versions.v8.startsWith("11.")) setFlagsFromString(`--interrupt-budget=${bytes}`);
}
