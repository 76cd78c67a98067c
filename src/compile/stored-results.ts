// A result is a pure function of what was read for it, so it is kept until one of those answers changes.
import { cacheKey } from "../base/cache.js";
import { digestOf } from "../base/digest.js";
import { attempt } from "../base/errors.js";
import type { Project } from "../base/project.js";
import type { Read } from "../base/questions.js";
import { filesOfRegion, type RegionFiles } from "../config/discover.js";

export interface Recorded {
  readonly reads: readonly Read[];
  readonly hasUnknownReads: boolean;
}

/** The place in the cache for what some regions give. `others` is whatever else tells it apart. */
export function resultSlot<Result extends Recorded>(
  project: Project,
  regions: readonly RegionFiles[],
  others: unknown,
) {
  const reader = project.fork();
  // The text of the config only keeps the results of several branches apart. The reads say whether one holds.
  const texts = regions
    .flatMap((region) => filesOfRegion(reader, region))
    .map((file) => attempt([], () => digestOf(reader.text(file))));
  const key = cacheKey("result", [regions, texts, others, process.version]);
  return {
    /** What is stored, if no file or variable has changed since. */
    find(): Result | undefined {
      const stored = project.cache.get(key);
      const result = stored && (JSON.parse(stored.toString()) as Result);
      if (result === undefined) return undefined;
      // Other programs answer while the files are read.
      void reader.hasSamePrograms(result.reads);
      return reader.hasSameFiles(result.reads) ? result : undefined;
    },
    /** Whether other programs still answer as they did for it. */
    confirm: ({ reads }: Result) => reader.hasSamePrograms(reads),
    put(result: Result): void {
      if (!result.hasUnknownReads) project.cache.put(key, JSON.stringify(result));
    },
  };
}
