import { formatProblem, type Colors } from "../../problems/format.js";
import type { LintReport } from "../lint.js";

export function text({ findings }: LintReport, colors?: Colors): string {
  return findings.map((finding) => formatProblem(finding, colors)).join("\n");
}
