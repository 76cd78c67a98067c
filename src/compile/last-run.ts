// A compile is a pure function of what it read. When all of that is as it was, and the output still has the bytes
// that it got, a run has nothing left to do but repeat its warnings.
import { createHash } from "node:crypto";
import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { cacheKey } from "../base/cache.js";
import { digestOf } from "../base/digest.js";
import { errorCode } from "../base/errors.js";
import { bytesOf, realPathOf } from "../base/files.js";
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
export function recordRun({ fleet, files, warnings, lock }: Omit<Compilation, "recheck">): void {
  const { project } = fleet;
  if (project.hasUnknownReads || fleet.apps.length === 0 || !lock.isCurrent()) return;
  const known = new Map<string, string>();
  const digests = [...files].map(
    ([path, content]) => [path, entry(known, content, () => digestOf(bytesOf(content)))] as const,
  );
  const record: RunRecord = {
    warnings,
    clusters: fleet.clusters.length,
    files: files.size,
    reads: project.reads,
    digests,
  };
  project.cache.put(keyOf(project), JSON.stringify(record));
  project.cache.trim();
}

const CHUNK = Buffer.allocUnsafeSlow(2 ** 18);

/** Through one small buffer, which takes half the time of a new one for each file. */
function digestOfFile(path: string): string | undefined {
  try {
    const [descriptor, hash] = [openSync(path, "r"), createHash("sha256")];
    try {
      for (let size; (size = readSync(descriptor, CHUNK)) > 0;) hash.update(CHUNK.subarray(0, size));
    } finally {
      closeSync(descriptor);
    }
    return hash.digest("hex");
  } catch (thrown) {
    if (errorCode(thrown) === undefined) throw thrown;
    return undefined;
  }
}
