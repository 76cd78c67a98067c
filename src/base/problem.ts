import picocolors from "picocolors";
import { groupBy } from "./memo.js";
import { hideSecrets } from "./secrets.js";
import { compareText, count, listSome, printable } from "./text.js";

/** A place in a user's file. `file` is as the user would type it; lines and columns count from 1. */
export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export type Severity = "error" | "warning";

/** Something wrong with the input, as data. */
export interface Problem {
  readonly severity: Severity;
  /** What is wrong: lower case, no full stop. */
  readonly message: string;
  /** What to do about it: whole sentences. */
  readonly remedy: string;
  /** Absent only when no file is to blame. */
  readonly at?: Position;
  readonly rule?: string;
  /** For a rule's problem with an object: `Deployment agents/agent`, and `spec.replicas`. */
  readonly object?: string;
  readonly field?: string;
  /** The app for which the rule could be suppressed. */
  readonly app?: string;
  /** The ids of the clusters it reaches. */
  readonly clusters?: readonly string[];
}

export function error(at: Position | undefined, message: string, remedy: string): Problem {
  return { severity: "error", at, message, remedy };
}

export function startOf(file: string): Position {
  return { file, line: 1, column: 1 };
}

export function formatPosition({ file, line, column }: Position): string {
  return `${file}:${line}:${column}`;
}

export function hasErrors(problems: readonly Problem[]): boolean {
  return problems.some((problem) => problem.severity === "error");
}

/** Equal for one problem on different clusters. */
export function causeOf({ at, rule, severity, message }: Problem): string {
  return [at && formatPosition(at), rule, severity, message].join("\n");
}

/** Reports each cause once, with every cluster that it reaches, in file order. No message repeats a key or a token. */
export function consolidate<P extends Problem>(problems: readonly P[]): P[] {
  return [...groupBy(problems, causeOf).values()]
    .flatMap((same) => {
      const clusters = [...new Set(same.flatMap((problem) => problem.clusters ?? []))];
      return same.slice(0, 1).map((first) => ({
        ...first,
        message: hideSecrets(first.message),
        ...(clusters.length > 0 && { clusters }),
      }));
    })
    .sort(
      (a, b) =>
        compareText(a.at?.file ?? "", b.at?.file ?? "") ||
        (a.at?.line ?? 0) - (b.at?.line ?? 0) ||
        (a.at?.column ?? 0) - (b.at?.column ?? 0),
    );
}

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
