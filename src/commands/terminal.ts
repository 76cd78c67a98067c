import picocolors from "picocolors";
import { groupBy } from "../base/memo.js";
import { formatProblem, type Colors, type Problem } from "../base/problem.js";
import { count, printable } from "../base/text.js";
import { formatDiff, type DiffFormat } from "../diff/formats/format.js";
import type { EditResult } from "../promote/drafts.js";

export function colorsFor(stream: NodeJS.WriteStream): Colors {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const wanted = FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY && TERM !== "dumb";
  // A pipe's isTTY is undefined, which picocolors would take as leave to decide for itself.
  return picocolors.createColors(wanted ? !NO_COLOR : false);
}

const writeResult = process.stdout.write.bind(process.stdout);

/** From now on only `print` reaches stdout. What a chart logs goes to stderr, where it cannot corrupt a result. */
export function reserveStdout(): void {
  process.stdout.write = process.stderr.write.bind(process.stderr);
}

/** Resolves once all that was written has left this process. */
export async function flushOutput(): Promise<void> {
  await Promise.all([
    new Promise((resolve) => writeResult("", resolve)),
    new Promise((resolve) => process.stderr.write("", resolve)),
  ]);
}

/** Writes a result. */
export function print(text: string): void {
  clearProgress();
  writeResult(text.endsWith("\n") ? text : `${text}\n`);
}

/** JSON may hold control characters as they are, but a terminal would act on them. */
export function printJson(data: unknown): void {
  print(JSON.stringify(data, null, 2).replace(/[^\n -~]/g, printable));
}

/** Rows with their columns lined up. */
export function table(cells: readonly (readonly string[])[]): string {
  const rows = cells.map((row) => row.map(printable));
  const width = (column: number) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0);
  const widths = rows[0]?.map((_, column) => width(column)) ?? [];
  const line = (row: readonly string[]) =>
    row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}

/** Writes a notice or an error. */
export function report(text: string): void {
  clearProgress();
  process.stderr.write(`${text}\n`);
}

/** Set by a command that takes `--warnings`. */
export const reporting = { foldWarnings: false };

export function reportProblems(problems: readonly Problem[]): void {
  const colors = colorsFor(process.stderr);
  const folds = ({ severity, rule }: Problem) =>
    reporting.foldWarnings && severity === "warning" && rule !== undefined;
  const folded = problems.filter(folds);
  for (const [first, ...others] of groupBy(folded, ({ rule }) => rule).values())
    if (first) report(foldedLine(first, others, colors));
  if (folded.length > 0)
    report(`${count(folded.length, "warning")}. --warnings all lists each, with its remedy.`);

  for (const problem of problems) if (!folds(problem)) report(formatProblem(problem, colors));
  const errors = problems.filter((problem) => problem.severity === "error").length;
  if (errors > 1) report(count(errors, "error"));
}

export function reportSlowTask(task: string): void {
  report(printable(`Still waiting for ${task}.`));
}

export function reportWait(folder = "dist/"): void {
  report(`Waiting for another run of fleetc, which is writing ${folder}.`);
}

export function reportLostRace(): void {
  report("Someone else pushed first. Trying again on top of their commit.");
}

export async function printEdit({ diff, warnings, notices }: EditResult, format: DiffFormat): Promise<void> {
  reportProblems(warnings);
  print(await formatDiff(diff, format, colorsFor(process.stdout)));
  for (const notice of notices) report(printable(notice));
}

/** A rule's first warning, and how far all of them go. */
function foldedLine(first: Problem, others: readonly Problem[], colors: Colors): string {
  const [line = ""] = formatProblem(first, colors).split("\n");
  const clusters = new Set([first, ...others].flatMap((problem) => problem.clusters ?? []));
  const reach = clusters.size > 0 ? ` on ${count(clusters.size, "cluster")}` : "";
  return `${line} ${colors.dim(`(${count(others.length + 1, "warning")}${reach})`)}`;
}

const CLEAR_LINE = "\r\u001b[K";
const QUIET_MILLISECONDS = 1000;
let showingProgress = false;
let lastShown = 0;

/** Shows what a long run is doing, on a terminal only. The next output replaces it. */
export function progress(text: string): void {
  if (!process.stderr.isTTY || process.env.TERM === "dumb" || performance.now() < QUIET_MILLISECONDS) return;
  // A count changes faster than anyone reads.
  if (/\d/.test(text) && performance.now() - lastShown < 100) return;
  lastShown = performance.now();
  process.stderr.write(`${CLEAR_LINE}${text}…`);
  showingProgress = true;
}

function clearProgress(): void {
  if (showingProgress) process.stderr.write(CLEAR_LINE);
  showingProgress = false;
}
