import type { Problem } from "../base/problem.js";

/** Which of the things that config declares, such as groups or suppressions, a part of the fleet needs. */
export interface Usage {
  /** The keys of those that it needs. */
  readonly used: readonly string[];
  /** For each of the others, the problem that stands unless another part needs it. */
  readonly unused: readonly (readonly [key: string, problem: Problem])[];
}

/** The problems for what no part needs. */
export function unusedInAll(parts: readonly Usage[]): Problem[] {
  const used = new Set(parts.flatMap((part) => part.used));
  const unused = new Map(parts.flatMap((part) => part.unused));
  return [...unused].flatMap(([key, problem]) => (used.has(key) ? [] : [problem]));
}
