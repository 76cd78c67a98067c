// Compiles a project with edited files, and writes them together with dist/ and fleetc.lock, or not at all.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError, throwIfErrors } from "../base/errors.js";
import { someFiles, withFiles } from "../base/files.js";
import { startOf, type Problem } from "../base/problem.js";
import { Project, type FileEdits } from "../base/project.js";
import type { Read } from "../base/questions.js";
import { compileChanged, type Compiled } from "../compile/changed.js";
import { compareFolder } from "../compile/publish/compare.js";
import { removalWarnings } from "../compile/publish/guard.js";
import { withOutput } from "../compile/publish/publish.js";
import { diffOutputs, type Diff, type DiffOptions } from "../diff/diff.js";
import { prepareApproval } from "../losses/approve.js";
import { storedContent } from "../stored/folder.js";
import { openHistoryIfPossible } from "../stored/git.js";

export interface DraftOptions {
  readonly progress?: (stage: string) => void;
  readonly onWait?: () => void;
  /** The ref from whose dist/ a loss is measured. @default HEAD */
  readonly base?: string;
  readonly allowRemoval?: boolean;
}

/** What a command that edits config did. */
export interface EditResult {
  /** What the clusters will get. */
  readonly diff: Diff;
  readonly warnings: readonly Problem[];
  readonly notices: readonly string[];
}

export interface CompiledDrafts extends Compiled {
  /** The project as the drafts make it. */
  readonly project: Project;
  /** What changes in dist/. Ask before `write`. */
  readonly diff: () => Promise<Diff>;
  /** Resolves to warnings about the step from the committed dist/. */
  readonly write: () => Promise<Problem[]>;
}

/** No file changes until `work` calls `write`, and no other run writes dist/ meanwhile. */
export function withDrafts<Result>(
  original: Project,
  drafts: FileEdits,
  { progress, onWait, base, allowRemoval }: DraftOptions,
  work: (compiled: CompiledDrafts) => Promise<Result>,
): Promise<Result> {
  const project = new Project(original.root, drafts);
  const { reads } = original;
  return withOutput(project.absolute("dist"), onWait, async (held) => {
    const { output, staging } = held;
    const approve = prepareApproval(project, output, { base });
    const compiled = await compileChanged(project, { output, staging, progress });
    const problems = await approve(compiled);
    throwIfErrors(problems);
    async function write(): Promise<Problem[]> {
      refuseIfSavedMeanwhile(project, reads);
      const edits = new Map([...drafts, ...compiled.lock.edits(true)]);
      const { extra } = await held.publish(compiled, {
        allowRemoval,
        alongside: { root: project.root, edits },
      });
      return [...problems, ...removalWarnings(extra, "dist/")];
    }
    const diff = async () =>
      diffFromFolder(project, compiled, output, { history: await openHistoryIfPossible(project), progress });
    return work({ ...compiled, project, write, diff });
  });
}

/** A draft holds its whole file, and would overwrite whatever was saved there since it was made. */
function refuseIfSavedMeanwhile({ root, drafts }: Project, reads: readonly Read[]): void {
  const hasChanged = (file: string) =>
    !new Project(root).hasSameFiles(reads.filter(([, [path]]) => path === file));
  const saved = [...drafts.keys()].find(hasChanged);
  if (saved === undefined) return;
  throw InputError.of(
    startOf(saved),
    "the file was changed while this command ran",
    "Nothing was written. Run it again.",
  );
}

/** What the drafts change in the output folder. */
function diffFromFolder(
  project: Project,
  compiled: Compiled,
  output: string,
  options: DiffOptions,
): Promise<Diff> {
  const { missing, edited, extra } = compareFolder(compiled);
  const isNew = new Set(missing);
  const earlier = [...edited, ...extra].map(
    (path) => [path, storedContent(path, readFileSync(join(output, path)))] as const,
  );
  const before = withFiles(
    someFiles(compiled.files, (path) => !isNew.has(path)),
    new Map(earlier),
  );
  return diffOutputs(before, compiled.files, { ...options, project });
}
