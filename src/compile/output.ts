// The new output as a whole: the files that differ from the output folder, and the others where they are.
import { existsSync, readFileSync } from "node:fs";
import { blobIdOf } from "../base/digest.js";
import { contentOf, lazyFiles, readIfPossible, type Files } from "../base/files.js";
import { isSelected, MARKER, ownerOf } from "../model/layout.js";
import { stagerOf } from "./publish/stage.js";
import type { TaskOptions, TaskResult } from "./task.js";

export interface NewOutput {
  /** Each is read from the disk when it is asked for. */
  readonly files: Files;
  /** The paths that the output folder lacks, or has otherwise. */
  readonly differing: readonly string[];
  /** The ApplicationSets and root Applications that differ, of the regions that are selected in part. */
  readonly sets: ReadonlyMap<string, string>;
}

export function gatherOutput(
  regions: readonly TaskResult[],
  { output, staging, only }: TaskOptions,
): NewOutput {
  const ids = new Map([[MARKER.path, blobIdOf(MARKER.content)]]);
  for (const { result, part } of regions) {
    const wanted = part && new Set(part.paths);
    const isWanted = (path: string) =>
      wanted?.has(path) ?? (isSelected(path, only) || ownerOf(path).length === 0);
    for (const [path, id] of result.files) if (only === undefined || isWanted(path)) ids.set(path, id);
  }

  const differing = new Map(
    regions.flatMap((region) => region.differing.map(([path, content]) => [path, content] as const)),
  );
  if (readIfPossible(`${output}/${MARKER.path}`)?.replaceAll("\r\n", "\n") !== MARKER.content) {
    if (staging !== undefined) stagerOf(staging)(MARKER.path, MARKER.content);
    differing.set(MARKER.path, MARKER.content);
  }
  function read(path: string): string {
    const staged = `${staging ?? ""}/${path}`;
    // Publishing moves a staged file into the output.
    const isStaged = staging !== undefined && differing.has(path) && existsSync(staged);
    return differing.get(path) ?? contentOf(readFileSync(isStaged ? staged : `${output}/${path}`));
  }
  return {
    files: lazyFiles(ids, read, (path) => ids.get(path)),
    differing: [...differing.keys()],
    sets: new Map(regions.flatMap(({ part }) => part?.sets ?? [])),
  };
}
