import { formatProblem, type Colors } from "../base/problem.js";
import type { CheckResult } from "./result.js";

export function text({ findings }: CheckResult, colors?: Colors): string {
  return findings.map((finding) => formatProblem(finding, colors)).join("\n");
}
