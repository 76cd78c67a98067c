import type { Command } from "commander";
import { InputError, throwIfErrors } from "../base/errors.js";
import { error, type Problem } from "../base/problem.js";
import { count, printable } from "../base/text.js";
import type { Selection } from "../model/selection.js";
import { examples, onlyOption, projectOf, warningsOption } from "./options.js";
import { progress, report, reportProblems } from "./terminal.js";

const MOST_LISTED = 100;

export function check(program: Command): void {
  program
    .command("check")
    .description("compile in memory, and fail if dist/ or a chart's generated types are stale")
    .option("--base <ref>", "also fail on a loss in the step from this git ref's dist/ (default: HEAD)")
    .addOption(onlyOption())
    .addOption(warningsOption())
    .addHelpText(
      "after",
      examples("fleetc check", "fleetc check --base origin/main", "fleetc check --only production"),
    )
    .action(run);
}

async function run({ only, base }: { only?: Selection[]; base?: string }, command: Command): Promise<void> {
  const project = projectOf(command);
  const { confirmLastRun, recordCurrentTypes, recordRun } = await import("../compile/last-run.js");
  const staleTypes = async () => (await import("../compile/generated/files.js")).staleTypes(project);

  const dist = project.absolute("dist");
  const conclude = (files: number, outdated: readonly Problem[]) => {
    throwIfErrors(outdated);
    report(`dist/ is current: ${count(files, "file")}.`);
  };
  const unchanged = only || base !== undefined ? undefined : await confirmLastRun(project, dist);
  if (unchanged) {
    reportProblems(unchanged.warnings);
    conclude(unchanged.files, unchanged.hasCurrentTypes ? [] : await staleTypes());
    if (!unchanged.hasCurrentTypes) recordCurrentTypes(project, unchanged);
    return;
  }

  const { compileUnchecked } = await import("../compile/compile.js");
  const { compareFolder } = await import("../compile/publish/compare.js");
  const { ignoredFileProblems } = await import("../compile/publish/ignored.js");
  const { unlockedWarnings } = await import("../config/lock.js");
  const { acceptancesOf } = await import("../config/accept.js");
  const { checkLosses } = await import("../losses/check.js");
  const { fleet, files, lock, check: runRules } = await compileUnchecked(project, { only, progress });
  const warnings = runRules();
  const unlocked = unlockedWarnings(lock.added());
  const problems = [...warnings, ...unlocked, ...(await ignoredFileProblems(dist, files, fleet))];
  const accepted = acceptancesOf(fleet.clusters);
  const losses = await checkLosses(project, { files, only, accepted, base });
  problems.push(...losses);
  const outdated = await staleTypes();
  // Whether a loss is refused, or an entry still needed, depends on git too.
  if (!only && losses.length + accepted.length === 0)
    recordRun({ fleet, files, warnings, lock }, outdated.length === 0);
  throwIfErrors(problems);
  reportProblems(problems);
  const { edited, missing, extra } = compareFolder(dist, files, { only, allowCrlf: true });
  const sets = only
    ? (await import("../diff/application-sets.js")).setsOfSelection(fleet, only, dist).stale
    : [];
  const stale = Object.entries({ differs: [...edited, ...sets], missing, extra }).flatMap(([how, paths]) =>
    paths.map((path) => `${how.padEnd(8)} dist/${printable(path)}`),
  );
  if (stale.length === 0) {
    conclude(files.size, outdated);
    return;
  }

  const rest = stale.length > MOST_LISTED ? [`and ${stale.length - MOST_LISTED} more`] : [];
  const remedy = [...stale.slice(0, MOST_LISTED), ...rest, "Run `fleetc synth`, and commit the result."];
  throw new InputError([
    ...outdated,
    error(undefined, `dist/ is stale in ${count(stale.length, "file")}`, remedy.join("\n")),
  ]);
}
