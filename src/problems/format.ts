import picocolors from "picocolors";
import { count, listSome, printable } from "../data/text.js";
import { formatPosition, type Problem } from "./problem.js";

export type Colors = ReturnType<typeof picocolors.createColors>;

const PLAIN = picocolors.createColors(false);

/** `file:line:column: what is wrong [rule]`, then the remedy and the reach, indented. */
export function formatProblem(problem: Problem, colors: Colors = PLAIN): string {
  const { at, severity, message, rule, remedy, clusters = [] } = problem;
  const place = colors.bold(printable(at ? formatPosition(at) : "fleetc"));
  const what =
    severity === "warning"
      ? `${colors.yellow("warning:")} ${printable(message)}`
      : colors.red(printable(message));
  const lines = [`${place}: ${what}${rule === undefined ? "" : colors.dim(` [${rule}]`)}`];
  lines.push(...remedy.split("\n").map(printable));
  if (clusters.length > 0) {
    lines.push(colors.dim(printable(`Reaches ${count(clusters.length, "cluster")}: ${listSome(clusters)}`)));
  }
  return lines.join("\n  ");
}
