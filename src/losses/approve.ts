import { realPathOf } from "../base/files.js";
import type { Problem, Severity } from "../base/problem.js";
import type { Project } from "../base/project.js";
import type { Compiled } from "../compile/changed.js";
import { ignoredFileProblems, trackedIn } from "../compile/publish/ignored.js";
import { joinAcceptances } from "../config/accept.js";
import { listOutputAt } from "../stored/git.js";
import { checkLosses, type LossCheck } from "./check.js";

interface ApprovalOptions extends Pick<LossCheck, "only" | "base"> {
  /** @default warning */
  readonly ifAllIgnored?: Severity;
}

/**
 * Makes a function that finds what speaks against committing an output: the files that git would ignore, and what the
 * step would lose. Call this before the compile, so that git works meanwhile.
 */
export function prepareApproval(
  project: Project,
  folder: string,
  { only, base, ifAllIgnored }: ApprovalOptions = {},
): (compiled: Compiled) => Promise<Problem[]> {
  const tracked = trackedIn(realPathOf(folder));
  const isDist = realPathOf(folder) === realPathOf(project.absolute("dist"));
  // A failure shows when the same is asked again.
  void Promise.allSettled([tracked, isDist && listOutputAt(project, base ?? "HEAD")]);

  return async (compiled) => {
    const { files, summaries } = compiled;
    const accepted = joinAcceptances(summaries.flatMap((summary) => summary.accepted));
    const found = await Promise.all([
      ignoredFileProblems(project, folder, compiled, tracked, ifAllIgnored),
      isDist ? checkLosses(project, { only, base, files, accepted }) : [],
    ]);
    return found.flat();
  };
}
