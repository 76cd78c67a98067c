import type { CompiledFleet } from "../pipeline/compile.js";
import type { Problem } from "../problems/problem.js";

export function checkFleet(fleet: CompiledFleet): Problem[] {
  return fleet.apps.flatMap(() => []);
}
