// Compiles a project with edited files, and writes them together with dist/ and fleetc.lock, or not at all.
import { throwIfErrors } from "../base/errors.js";
import { realPathOf } from "../base/files.js";
import type { PendingWrite } from "../base/folder.js";
import type { Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import { compile, type Compilation } from "../compile/compile.js";
import { removalWarnings } from "../compile/publish/guard.js";
import { ignoredFileProblems } from "../compile/publish/ignored.js";
import { publish } from "../compile/publish/publish.js";
import { acceptancesOf } from "../config/accept.js";
import type { Diff } from "../diff/diff.js";
import { checkLosses } from "../losses/check.js";

/** The new content of files, by their paths within the project. `undefined` removes a file. */
export type FileEdits = ReadonlyMap<string, Buffer | undefined>;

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

/** No file changes until `write` is called. It resolves to warnings about the step from the committed dist/. */
export async function compileDrafts(
  project: Project,
  drafts: FileEdits,
  { progress, onWait }: DraftOptions,
): Promise<Compilation & { readonly write: () => Promise<Problem[]> }> {
  const compilation = await compile(new Project(project.root, drafts), { progress });
  const { fleet, files, lock } = compilation;
  const dist = project.absolute("dist");
  throwIfErrors(await ignoredFileProblems(dist, files, fleet));
  const losses = await checkLosses(project, { files, accepted: acceptancesOf(fleet.clusters) });
  throwIfErrors(losses);
  async function write() {
    const { extra } = await withFiles(project, drafts, () =>
      publish(dist, files, { onWait, alongside: () => lock.prepareSave(true) }),
    );
    return [...losses, ...removalWarnings(extra, "dist/")];
  }
  return { ...compilation, write };
}

/** Writes each file beside the old one, and moves it into place once `work` has succeeded. */
async function withFiles<Result>(
  project: Project,
  drafts: FileEdits,
  work: () => Promise<Result>,
): Promise<Result> {
  // Two names may lead to one file.
  const pending = new Map<string, PendingWrite>();
  try {
    for (const [file, content] of drafts) {
      const path = project.absolute(file);
      pending.set(content ? realPathOf(path) : path, project.prepareWrite(file, content));
    }
    const result = await work();
    for (const write of pending.values()) write.commit();
    return result;
  } finally {
    for (const write of pending.values()) write.discard();
  }
}
