// Once config and charts are read, all that follows is a pure function of them. When they are what they were, and
// the output still has the bytes that it got, a run has nothing left to do but repeat its warnings.
import { createHash } from "node:crypto";
import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { digestOf, openCache, ownVersion, trimCache } from "../base/cache.js";
import { errorCode } from "../base/errors.js";
import { bytesOf, realPathOf, type Files } from "../base/files.js";
import { byIdentity, entry } from "../base/memo.js";
import type { Problem } from "../base/problem.js";
import type { YamlNode } from "../base/yaml/node.js";
import { digestOfObject } from "../kubernetes/object-store.js";
import { thisHour, type ResolvedApp } from "../model/app.js";
import type { Cluster } from "../model/cluster.js";
import type { Fleet } from "../model/fleet.js";
import type { Layer } from "../model/layer.js";
import { isForeign } from "../model/layout.js";
import { namedCrds, namedProjects } from "../rules/fleet-policy.js";
import { declaredRuleIds, projectRuleFiles } from "../sources/chart-folders.js";
import { listOutput } from "./publish/compare.js";
import { ignoredIn } from "./publish/ignored.js";
import { workspaceOf } from "./publish/publish.js";

interface RunInputs {
  readonly project: string;
  readonly clusters: readonly Cluster[];
  readonly apps: readonly ResolvedApp[];
}

interface RunRecord {
  readonly warnings: readonly Problem[];
  /** The digest of each file of the output, by path. */
  readonly digests: readonly (readonly [string, string])[];
  /** When it was made, if a render may depend on the date. */
  readonly hour?: number;
}

export interface LastRun {
  /** What the last run on these inputs said, if `folder` holds exactly its output and git ignores none of that. */
  confirm(folder: string): Promise<{ warnings: readonly Problem[]; files: number } | undefined>;
  record(fleet: Fleet, files: Files, warnings: readonly Problem[]): void;
}

/** With every position, since a message names lines. */
const digestOfNode = byIdentity((node: YamlNode) =>
  digestOf(
    JSON.stringify(node, (_, part: unknown) =>
      part instanceof Map ? [...(part as Map<string, unknown>).values()] : part,
    ),
  ),
);

const linesOf = (layers: readonly Layer[]) => layers.map(({ node }) => node && digestOfNode(node));

/** For a run of the whole fleet. Undefined if it has code of the user's, of which there is no knowing what it reads. */
export function lastRunOn(
  { project, clusters, apps }: RunInputs,
  problems: readonly Problem[],
): LastRun | undefined {
  if (apps.length === 0 || apps.some(({ source }) => source.digest === undefined)) return undefined;
  if (projectRuleFiles(project).length > 0) return undefined;
  const unreadable: Problem[] = [];
  const crdsFor = namedCrds(project, unreadable);
  const projectsFor = namedProjects(project, unreadable);
  const key = JSON.stringify([
    ownVersion(),
    declaredRuleIds(project),
    clusters.map((cluster) => [
      cluster.id,
      cluster.at,
      cluster.settings,
      linesOf(cluster.layers),
      crdsFor(cluster).map(digestOfObject),
      projectsFor(cluster).map(digestOfObject),
    ]),
    apps.map(({ cluster, name, source, helmValues, valueLayers }) => [
      cluster.id,
      name,
      source.digest,
      source.helmLocation,
      helmValues,
      linesOf(valueLayers),
    ]),
    [...problems, ...unreadable],
  ]);
  const cache = openCache(project, "runs");

  return {
    async confirm(target) {
      const [stored, folder] = [cache.get(key), realPathOf(target)];
      // A workspace is another run at work, or one to clean up after.
      if (stored === undefined || existsSync(workspaceOf(folder))) return undefined;
      const { warnings, digests, hour = thisHour() } = JSON.parse(stored.toString()) as RunRecord;
      const ignored = ignoredIn(
        folder,
        digests.map(([path]) => path),
        project,
      );
      const isCurrent =
        hour === thisHour() &&
        listOutput(folder).filter((path) => !isForeign(path)).length === digests.length &&
        digests.every(([path, digest]) => digestOfFile(`${folder}/${path}`) === digest);
      return (await ignored).length === 0 && isCurrent ? { warnings, files: digests.length } : undefined;
    },
    record(fleet, files, warnings) {
      const known = new Map<string, string>();
      const digests = [...files].map(
        ([path, content]) => [path, entry(known, content, () => digestOf(bytesOf(content)))] as const,
      );
      const isDated = fleet.apps.some(({ notes }) => notes?.some(({ rule }) => rule === "render-unstable"));
      const outcome: RunRecord = { warnings, digests, hour: isDated ? thisHour() : undefined };
      cache.put(key, Buffer.from(JSON.stringify(outcome)));
      trimCache(project);
    },
  };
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
