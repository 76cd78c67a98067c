// Compiles a project with edited files, and writes them together with dist/ and fleetc.lock, or not at all.
import { throwIfErrors } from "../base/errors.js";
import { realPathOf } from "../base/files.js";
import type { PendingWrite } from "../base/folder.js";
import type { Problem } from "../base/problem.js";
import { Project, type FileEdits } from "../base/project.js";
import { compileChanged, type Compiled } from "../compile/changed.js";
import { removalWarnings } from "../compile/publish/guard.js";
import { withOutput } from "../compile/publish/publish.js";
import type { Lock } from "../config/lock.js";
import type { Diff } from "../diff/diff.js";
import { prepareApproval } from "../losses/approve.js";

export interface DraftOptions {
  readonly progress?: (stage: string) => void;
  readonly onWait?: () => void;
}

/** What a promotion or an upgrade did. */
export interface EditResult {
  /** What the clusters will get. */
  readonly diff: Diff;
  readonly warnings: readonly Problem[];
  readonly notices: readonly string[];
}

export interface CompiledDrafts extends Compiled {
  /** The project as the drafts make it. */
  readonly project: Project;
  /** Resolves to warnings about the step from the committed dist/. */
  readonly write: () => Promise<Problem[]>;
}

/** No file changes until `work` calls `write`, and no other run writes dist/ meanwhile. */
export function withDrafts<Result>(
  original: Project,
  drafts: FileEdits,
  { progress, onWait }: DraftOptions,
  work: (compiled: CompiledDrafts) => Promise<Result>,
): Promise<Result> {
  const project = new Project(original.root, drafts);
  return withOutput(project.absolute("dist"), onWait, async (held) => {
    const { output, staging } = held;
    const approve = prepareApproval(project, output);
    const compiled = await compileChanged(project, { output, staging, progress });
    const problems = await approve(compiled);
    throwIfErrors(problems);
    async function write(): Promise<Problem[]> {
      const { extra } = await held.publish(compiled, { alongside: () => prepareAll(project, compiled.lock) });
      return [...problems, ...removalWarnings(extra, "dist/")];
    }
    return work({ ...compiled, project, write });
  });
}

function* prepareAll(project: Project, lock: Lock): Generator<PendingWrite> {
  // Two names may lead to one file.
  const byPath = new Map(
    [...project.drafts].map(([file, content]) => {
      const path = project.absolute(file);
      return [content ? realPathOf(path) : path, { file, content }];
    }),
  );
  for (const { file, content } of byPath.values()) yield project.prepareWrite(file, content);
  yield* lock.prepareSave(true);
}
