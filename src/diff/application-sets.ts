// A cluster's pin stands in its region's ApplicationSet, which a run for that cluster alone does not own.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Problem } from "../base/problem.js";
import type { Compiled } from "../compile/changed.js";
import { isCluster, regionIdOf, scopeOf } from "../model/layout.js";
import { indexOutput, type Output } from "../model/output.js";
import { covers, type Selection } from "../model/selection.js";
import { storedContent } from "../stored/folder.js";
import { changedPairs } from "./documents.js";

/**
 * The ApplicationSets in `folder` that are stale for a cluster that `only` names. `own` has the new text of those that
 * change for no other cluster. Each of the rest has a warning.
 */
export function setsOfSelection({ sets, siblings }: Compiled, only: readonly Selection[], folder: string) {
  const own = new Map<string, string>();
  const stale: string[] = [];
  const warnings: Problem[] = [];
  for (const [path, text] of sets) {
    const scope = scopeOf(path);
    if (!existsSync(join(folder, path))) continue;
    const [before, after] = [storedContent(path, readFileSync(join(folder, path))), text].map((content) =>
      indexOutput(new Map([[path, content]])),
    ) as [Output, Output];
    const changed = changedPairs({ before, after }, scope).filter(
      (pair) => !isDeepStrictEqual(pair.before, pair.after),
    );
    const targets = changed.map(({ place }) => place.target);
    const reaches = (id: string) => targets.includes(id) || targets.includes(regionIdOf(id));
    const isNamed = (id: string) => covers(only, id.split("/"));
    const reached = [...new Set([...targets.filter(isCluster), ...siblings.filter(reaches)])];
    if (!reached.some(isNamed)) continue;
    stale.push(path);
    if (reached.every(isNamed)) own.set(path, text);
    else
      warnings.push({
        severity: "warning",
        message: `dist/${path} is stale, and was not written, since that would change clusters outside --only`,
        remedy: `Run \`fleetc synth --only ${scope.target}\`.`,
        clusters: reached.filter((id) => !isNamed(id)),
      });
  }
  return { own, stale, warnings };
}
