import { setFlagsFromString } from "node:v8";

export function tuneEngine(): void {
  // A run lasts seconds and has few hot loops, so most optimizing costs V8 more time than it saves.
  setFlagsFromString("--no-turbo-inlining");
  // Later versions wait longer by themselves, and do not know this flag.
  if (process.versions.v8.startsWith("11.")) setFlagsFromString("--interrupt-budget=700000");
  // Most of what a run makes stays until its end, so the young generation should reach its full size at once.
  setFlagsFromString("--semi-space-growth-factor=16");
}
