import type { Project } from "../base/project.js";
import { diffOutputs } from "../diff/diff.js";
import { withDrafts, type DraftOptions } from "../promote/drafts.js";
import { openHistory, outputAt } from "../stored/git.js";
import type { StepResult } from "./push.js";

/** The step of `fleetc push`: it writes dist/ and the lock. Its diff starts from the last commit, whatever the folder held. */
export function renderBranch(project: Project, options: DraftOptions): Promise<StepResult> {
  return withDrafts(project, new Map(), options, async ({ files, write, project: drafted }) => {
    const history = await openHistory(drafted);
    const before = await outputAt(history, "HEAD", () => true, files);
    const diff = await diffOutputs(before, files, { history, project: drafted, progress: options.progress });
    return { diff, warnings: await write(), notices: [], edited: [] };
  });
}
