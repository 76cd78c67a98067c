import { realPathOf } from "../base/files.js";
import type { Problem } from "../base/problem.js";
import type { Project } from "../base/project.js";
import type { Compiled } from "../compile/changed.js";
import { ignoredFileProblems } from "../compile/publish/ignored.js";
import { joinAcceptances } from "../config/accept.js";
import { checkLosses, type LossCheck } from "./check.js";

/** What git has to say against committing an output: the files that it would ignore, and what the step would lose. */
export async function problemsOfStep(
  project: Project,
  folder: string,
  compiled: Compiled,
  options: Pick<LossCheck, "only" | "base"> = {},
): Promise<Problem[]> {
  const { files, summaries } = compiled;
  const accepted = joinAcceptances(summaries.flatMap((summary) => summary.accepted));
  const isDist = realPathOf(folder) === realPathOf(project.absolute("dist"));
  const found = await Promise.all([
    ignoredFileProblems(project, folder, compiled),
    isDist ? checkLosses(project, { ...options, files, accepted }) : [],
  ]);
  return found.flat();
}
