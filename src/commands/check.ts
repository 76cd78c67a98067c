import type { Command } from "commander";
import { throwIfErrors } from "../base/errors.js";
import { error, type Problem } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { count, printable } from "../base/text.js";
import type { Selection } from "../model/selection.js";
import { examples, onlyOption, projectOf, warningsOption } from "./options.js";
import { progress, report, reportProblems } from "./terminal.js";

const MOST_LISTED = 100;

export function check(program: Command): void {
  program
    .command("check")
    .description("compile in memory, and fail if dist/ or a chart's generated types are stale")
    .option(
      "--base <ref>",
      "for a pull request: dist/ may also be untouched since this git ref, and a loss is measured from there",
    )
    .addOption(onlyOption())
    .addOption(warningsOption())
    .addHelpText(
      "after",
      examples("fleetc check", "fleetc check --base origin/main", "fleetc check --only production"),
    )
    .action(run);
}

async function run(
  { only, base: ref }: { only?: Selection[]; base?: string },
  command: Command,
): Promise<void> {
  const project = projectOf(command);
  const { compileChanged } = await import("../compile/changed.js");
  const { staleTypes } = await import("../compile/generated/stale.js");
  const { compareFolder } = await import("../compile/publish/compare.js");
  const { unlockedWarnings } = await import("../config/lock.js");
  const { prepareApproval } = await import("../losses/approve.js");

  const { base, isUntouched } = ref === undefined ? {} : await stepFrom(project, ref);
  const output = project.absolute("dist");
  const approve = prepareApproval(project, output, { only, base, ifAllIgnored: "error" });
  const compiled = await compileChanged(project, { only, output, allowCrlf: true, progress });
  const problems = [
    ...compiled.warnings,
    ...(isUntouched ? [] : unlockedWarnings(compiled.lock.added())),
    ...(await approve(compiled)),
  ];
  throwIfErrors(problems);
  reportProblems(problems);

  const outdated = await staleTypes(project);
  const { edited, missing, extra } = compareFolder(compiled, only);
  const sets = only
    ? (await import("../diff/application-sets.js")).setsOfSelection(compiled, only, output).stale
    : [];
  const stale = Object.entries({ differs: [...edited, ...sets], missing, extra }).flatMap(([how, paths]) =>
    paths.map((path) => `${how.padEnd(8)} dist/${printable(path)}`),
  );
  throwIfErrors(stale.length > 0 && !isUntouched ? [...outdated, staleError(stale, ref)] : outdated);
  report(
    stale.length > 0
      ? `dist/ is untouched. \`fleetc push\` will change ${count(stale.length, "file")}.`
      : `dist/ is current: ${count(compiled.files.size, "file")}.`,
  );
}

/** A branch answers only for what it changed since it parted from `ref`. */
async function stepFrom(project: Project, ref: string): Promise<{ base: string; isUntouched: boolean }> {
  const { baseCommit, openHistory } = await import("../stored/git.js");
  const history = await openHistory(project);
  const commit = await baseCommit(history, ref);
  if (commit === undefined) return { base: ref, isUntouched: false };
  const base = (await history.mergeBase(commit, "HEAD")) ?? commit;
  return { base, isUntouched: await history.isOutputAsAt(base) };
}

function staleError(stale: readonly string[], ref: string | undefined): Problem {
  const rest = stale.length > MOST_LISTED ? [`and ${stale.length - MOST_LISTED} more`] : [];
  const leave = ref === undefined ? "" : " Or take back every change to dist/, and let CI render it.";
  const remedy = [
    ...stale.slice(0, MOST_LISTED),
    ...rest,
    `Run \`fleetc synth\`, and commit the result.${leave}`,
  ];
  return error(undefined, `dist/ is stale in ${count(stale.length, "file")}`, remedy.join("\n"));
}
