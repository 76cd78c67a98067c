import { compareFixture } from "../../authoring/against.js";
import { readOriginal } from "../../authoring/archives.js";
import type { CaseOptions } from "../../authoring/cases.js";
import { chartsNamed, fixturesOf, testFixture, type FixtureResult } from "../../authoring/fixtures.js";
import { InputError, UsageError } from "../../base/errors.js";
import { formatPosition } from "../../base/problem.js";
import type { Project } from "../../base/project.js";
import { count, printable } from "../../base/text.js";
import { findHelm } from "../../helm/program.js";
import { openTypeScriptChart, type TypeScriptChart } from "../../sources/typescript.js";
import { print, report, reportProblems } from "../terminal.js";

export interface TestOptions {
  readonly update?: boolean;
  readonly cases?: number;
  readonly seed: number;
  readonly against?: string;
  readonly ignore?: readonly string[];
}

const printLines = (text: string) => print(text.split("\n").map(printable).join("\n"));

function printResults(results: readonly FixtureResult[]): void {
  for (const { fixture, outcome, problems, diff } of results) {
    print(printable(`${outcome.padEnd(7)} ${fixture.file}`));
    reportProblems(problems);
    if (diff) printLines(diff);
  }
}

function summarize(results: readonly FixtureResult[], verb: string): boolean {
  const failed = results.filter(({ outcome }) => outcome === "failed").length;
  report(
    printable(
      `${count(results.length - failed, "fixture")} ${verb}${failed > 0 ? `, and ${failed} failed` : ""}.`,
    ),
  );
  return failed === 0;
}

async function runAgainst(
  project: Project,
  names: readonly string[],
  label: string,
  { ignore: ignored = [], cases = 0, seed }: TestOptions,
) {
  const [name, ...others] = names;
  if (name === undefined || others.length > 0)
    throw new UsageError("--against compares one chart. Name it, as in `fleetc test NAME --against FOLDER`.");
  const fixtures = fixturesOf(project, name);
  if (fixtures.length === 0)
    throw new UsageError(`${name} has no fixtures. Put values in charts/${name}/fixtures/<case>.yaml.`);
  const files = await readOriginal(project, label);
  const source = await openTypeScriptChart(project, name, undefined);
  const original = { label, files, ignored };
  const results = await Promise.all(fixtures.map((one) => compareFixture(project, source, one, original)));
  printResults(results);
  if (cases > 0 && !source.template)
    throw new UsageError(
      `${name} is a concrete chart, for which no values are generated. Leave out --cases.`,
    );
  const agrees =
    cases === 0 ||
    (await runCases(project, source, { count: cases, seed, helmVersion: undefined, original }));
  return summarize(results, `gave the same objects as ${label}`) && agrees;
}

async function runCases(project: Project, source: TypeScriptChart, options: CaseOptions): Promise<boolean> {
  const { testCases } = await import("../../authoring/cases.js");
  const result = await testCases(project, source, options);
  if (!result) return true;
  const { tried, refused, untaken, failure } = result;
  const cases = `${count(tried, "generated case")}${refused > 0 ? `, of which the chart refuses ${refused}` : ""}`;
  print(
    printable(`${failure ? "failed " : tried > 0 ? "passed " : "skipped"} charts/${source.name}: ${cases}`),
  );
  if (tried === 0) report("Not checked: no generated values fit the schema. Add a fixture to start from.");
  if (failure) {
    reportProblems(failure.problems);
    if (failure.diff) printLines(failure.diff);
    printLines(
      `# The smallest values that fail. Save them as charts/${source.name}/fixtures/<case>.yaml.\n${failure.fixture}`,
    );
  }
  for (const { at, side } of tried > 0 ? untaken : [])
    print(printable(`        ${formatPosition(at)}: no case ${side}`));
  return !failure;
}

/** Whether everything passed. */
export async function runTests(
  project: Project,
  wanted: readonly string[],
  options: TestOptions,
): Promise<boolean> {
  const { update = false, cases = 30, seed, against, ignore } = options;
  const names = chartsNamed(project, wanted);
  if (against !== undefined) return runAgainst(project, names, against, options);
  if (ignore) throw new UsageError("--ignore is only for --against.");
  if (names.every((name) => fixturesOf(project, name).length === 0))
    report("There are no fixtures. Put a chart's values in charts/<name>/fixtures/<case>.yaml.");
  if (names.length === 0) return true;

  const helm = await findHelm(project);
  if (typeof helm === "string") report(printable(`Not compared with Helm, which ${helm}.`));
  const helmVersion = typeof helm === "string" ? undefined : helm.version;
  const all: FixtureResult[] = [];
  let passed = true;
  for (const name of names) {
    const fixtures = fixturesOf(project, name);
    try {
      const source = await openTypeScriptChart(project, name, undefined);
      const results = await Promise.all(
        fixtures.map((one) => testFixture(project, source, one, { update, helmVersion })),
      );
      printResults(results);
      all.push(...results);
      if (cases > 0 && !(await runCases(project, source, { count: cases, seed, helmVersion })))
        passed = false;
    } catch (thrown) {
      if (!(thrown instanceof InputError)) throw thrown;
      const lost = fixtures.filter((one) => !all.some(({ fixture }) => fixture === one));
      const results = lost.map((fixture): FixtureResult => ({ fixture, outcome: "failed", problems: [] }));
      if (results.length === 0) print(printable(`failed  charts/${name}`));
      printResults(results);
      reportProblems(thrown.problems);
      all.push(...results);
      passed = false;
    }
  }
  const fixturesPassed = all.length === 0 || summarize(all, "passed");
  if (fixturesPassed && !passed) report("A chart failed on more than its fixtures.");
  return fixturesPassed && passed;
}
