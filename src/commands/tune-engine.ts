import { setFlagsFromString } from "node:v8";

export function tuneEngine(): void {
  // A run lasts seconds and has no hot loop, so inlining costs V8 more time than it saves: a tenth, on two cores.
  setFlagsFromString("--no-turbo-inlining");
  // Most of what a run makes stays until its end, so the young generation should reach its full size at once.
  setFlagsFromString("--semi-space-growth-factor=16");
}
