import type { Severity, Problem } from "../base/problem.js";

/** The part of a result that every format shows. */
export interface CheckResult {
  readonly findings: readonly Problem[];
}

export function countOf({ findings }: CheckResult, severity: Severity): number {
  return findings.filter((finding) => finding.severity === severity).length;
}
