// Compiles a region, and compares its files with the output folder. This is what a worker does.
import { existsSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import pLimit from "p-limit";
import { blobIdOf, blobIdOfFile } from "../base/digest.js";
import { optimizeLess } from "../base/engine.js";
import { filesOf } from "../base/files.js";
import { once } from "../base/memo.js";
import type { Project } from "../base/project.js";
import type { RegionFiles } from "../config/discover.js";
import { isApplicationSetOrRoot } from "../model/layout.js";
import { covers } from "../model/selection.js";
import type { BuiltFleet } from "./check.js";
import { printFleet } from "./print.js";
import { holdsContent } from "./publish/compare.js";
import { stagerOf } from "./publish/stage.js";
import { compileRegion } from "./region.js";
import type { CompileOptions } from "./resolve.js";
import type { RegionResult } from "./result.js";

/** The same for every region of a run. */
export interface TaskOptions extends Omit<CompileOptions, "progress"> {
  /** The folder to compare with. */
  readonly output: string;
  /** Where the files that differ are written. Without it, their content is handed back. */
  readonly staging?: string;
  /** Whether a file may have the line ends that `core.autocrlf` gives it. @default false */
  readonly allowCrlf?: boolean;
}

export interface TaskResult {
  readonly result: RegionResult;
  /** Those of the selected files that the output lacks, or has otherwise. */
  readonly differing: readonly (readonly [path: string, content?: string])[];
  /** Set where `only` names some clusters of the region. */
  readonly part?: {
    /** The paths of their files, with the charts and CRDs that they use. */
    readonly paths: readonly string[];
    /** The region's ApplicationSet and root Application, where they differ. */
    readonly sets: readonly (readonly [path: string, content: string])[];
  };
}

/** While one region waits for Helm, another has work to do. */
const REGIONS_AT_ONCE = 2;

/** Compiles those of some regions that this process can claim. */
export async function runTasks(
  project: Project,
  regions: readonly RegionFiles[],
  options: TaskOptions & CompileOptions,
  onDone: (done: TaskResult, fleet: BuiltFleet | undefined) => void,
  claim: (index: number) => boolean = () => true,
): Promise<void> {
  if (regions.length > 1) optimizeLess();
  await pLimit(REGIONS_AT_ONCE).map(regions, async (region, index) => {
    // Messages and signals get their turn, and a region that waits for nothing ends before the next is claimed.
    await nextTurn();
    if (!claim(index)) return;
    const { fleet, ...done } = await runTask(project, region, options);
    onDone(done, fleet);
  });
}

async function runTask(
  project: Project,
  region: RegionFiles,
  options: TaskOptions & CompileOptions,
): Promise<TaskResult & { readonly fleet?: BuiltFleet }> {
  const { output, staging, allowCrlf, only } = options;
  const { result, fleet, files = filesOf(new Map()) } = await compileRegion(project, region, options);
  const isWhole = covers(only, [region.environment, region.region]);
  const selected = isWhole || fleet === undefined || files.size === 0 ? files : printFleet(fleet, only);
  const stage = staging === undefined ? undefined : stagerOf(staging);
  const isReached = isWhole || fleet?.clusters.some(({ id }) => covers(only, id.split("/")));
  const hasOutput = existsSync(output);

  function isInOutput(path: string, id: string, content: () => string): boolean {
    if (!hasOutput) return false;
    const file = `${output}/${path}`;
    return blobIdOfFile(file) === id || (allowCrlf === true && holdsContent(file, content()));
  }

  const ids: [string, string][] = [];
  const differing: [string, string?][] = [];
  const sets: [string, string][] = [];
  for (const path of files.keys()) {
    const content = once(() => files.get(path) ?? "");
    const id = files.blobId?.(path) ?? blobIdOf(content());
    ids.push([path, id]);
    if (!isReached || isInOutput(path, id, content)) continue;
    if (selected.has(path)) {
      stage?.(path, content());
      differing.push(stage ? [path] : [path, content()]);
    } else if (isApplicationSetOrRoot(path)) sets.push([path, content()]);
  }
  const part = isWhole ? undefined : { paths: [...selected.keys()], sets };
  return { result: { ...result, files: ids }, differing, part, fleet };
}
