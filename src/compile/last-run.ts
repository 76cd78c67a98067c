// A compile is a pure function of what it read. When all of that is as it was, and the output still has the bytes
// that it got, a run has nothing left to do but repeat its warnings.
import { createHash } from "node:crypto";
import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { cacheKey } from "../base/cache.js";
import { digestOf } from "../base/digest.js";
import { errorCode } from "../base/errors.js";
import { bytesOf, filesOf, isBinary, realPathOf, type Files } from "../base/files.js";
import { Folder } from "../base/folder.js";
import { byIdentity, entry } from "../base/memo.js";
import type { Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import { areUnchanged, type Read } from "../base/questions.js";
import { isForeign } from "../model/layout.js";
import type { Compilation } from "./compile.js";
import { listOutput } from "./publish/compare.js";
import { ignoredIn } from "./publish/ignored.js";
import { workspaceOf } from "./publish/publish.js";

export interface RunOutcome {
  readonly warnings: readonly Problem[];
  readonly clusters: number;
  readonly files: number;
}

interface RunRecord extends RunOutcome {
  readonly reads: readonly Read[];
  /** Whether `check` has found the charts' generated types current, and added what that read. */
  readonly hasCurrentTypes?: boolean;
  /** The digest of each file of the output, by path. */
  readonly digests: readonly (readonly [string, string])[];
}

/** Only finds the record, among those of other branches and projects. The record says whether it holds. */
const keyOf = byIdentity((project: Project) => {
  try {
    return cacheKey("run", new Folder(project.root).tree("config"));
  } catch (thrown) {
    if (errorCode(thrown) === undefined) throw thrown;
    return cacheKey("run", null);
  }
});

/** What the last run of the whole fleet said, if it still holds, `target` has exactly its output, and git ignores none of that. */
export async function confirmLastRun(project: Project, target: string) {
  const [stored, folder] = [project.cache.get(keyOf(project)), realPathOf(target)];
  // A workspace is another run at work, or one to clean up after.
  if (stored === undefined || existsSync(workspaceOf(folder))) return undefined;
  const record = JSON.parse(stored.toString()) as RunRecord;
  const { reads, digests } = record;
  if (!(await areUnchanged(project.root, reads))) return undefined;
  const ignored = ignoredIn(
    folder,
    digests.map(([path]) => path),
    project.root,
  );
  const isCurrent =
    listOutput(folder).filter((path) => !isForeign(path)).length === digests.length &&
    digests.every(([path, digest]) => digestOfFile(`${folder}/${path}`) === digest);
  return (await ignored).length === 0 && isCurrent ? record : undefined;
}

/** For a run of the whole fleet, with no overlay. */
export function recordRun(
  { fleet, files, warnings, lock }: Omit<Compilation, "recheck">,
  hasCurrentTypes = false,
): void {
  const { project } = fleet;
  if (project.hasUnknownReads || fleet.apps.length === 0 || !lock.isCurrent()) return;
  const digests = [...files.keys()].map((path) => [path, digestsOf(files)(path)] as const);
  const record: RunRecord = {
    warnings,
    clusters: fleet.clusters.length,
    files: files.size,
    reads: project.reads,
    hasCurrentTypes,
    digests,
  };
  project.cache.put(keyOf(project), JSON.stringify(record));
  project.cache.trim();
}

const digestsOf = byIdentity((files: Files) => {
  const byContent = new Map<string, string>();
  const byPath = new Map<string, string>();
  // Stacks are large and all differ, so those are not kept.
  const digest = (path: string, content: string) =>
    path.startsWith("cloud/")
      ? digestOf(content)
      : entry(byContent, content, () => digestOf(isBinary(content) ? bytesOf(content) : content));
  return (path: string, content?: string) =>
    entry(byPath, path, () => digest(path, content ?? files.get(path) ?? ""));
});

/** The same files, which note each one's digest as it is read. `recordRun` then need not print a stack again. */
export function withDigests(files: Files): Files {
  const noting: Files = filesOf(
    new Map(
      [...files.keys()].map((path) => [
        path,
        () => {
          const content = files.get(path) ?? "";
          digestsOf(noting)(path, content);
          return content;
        },
      ]),
    ),
  );
  return noting;
}

export function recordCurrentTypes(project: Project, record: RunRecord): void {
  const reads = [...record.reads, ...project.reads];
  project.cache.put(keyOf(project), JSON.stringify({ ...record, reads, hasCurrentTypes: true }));
}

const CHUNK = Buffer.allocUnsafeSlow(2 ** 18);

/** Through one small buffer, which takes half the time of a new one for each file. */
function digestOfFile(path: string): string | undefined {
  try {
    const descriptor = openSync(path, "r");
    try {
      const next = () => CHUNK.subarray(0, readSync(descriptor, CHUNK));
      let part = next();
      if (part.length < CHUNK.length) return digestOf(part);
      const hash = createHash("sha256");
      for (; part.length > 0; part = next()) hash.update(part);
      return hash.digest("hex");
    } finally {
      closeSync(descriptor);
    }
  } catch (thrown) {
    if (errorCode(thrown) === undefined) throw thrown;
    return undefined;
  }
}
