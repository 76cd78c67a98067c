import type { Severity } from "../base/problem.js";
import type { RuleProblem } from "../rules/engine.js";

/** The part of a result that every format shows. */
export interface CheckResult {
  readonly findings: readonly RuleProblem[];
}

export function countOf({ findings }: CheckResult, severity: Severity): number {
  return findings.filter((finding) => finding.severity === severity).length;
}
