import { join, posix } from "node:path";
import { attempt, InputError, throwIfErrors } from "../../base/errors.js";
import { readIfPossible, type Files } from "../../base/files.js";
import { valueAt } from "../../base/json.js";
import { groupBy } from "../../base/memo.js";
import { error, startOf, type Problem } from "../../base/problem.js";
import { count } from "../../base/text.js";
import { readData } from "../../base/yaml/read.js";
import { textOf } from "../../kubernetes/fields.js";
import { isAppFile, isSelected, isStray, ownerOf, paths, scopeOf } from "../../model/layout.js";
import type { Selection } from "../../model/selection.js";
import type { Comparison } from "./compare.js";

/** Stops a run that would take whole clusters out of the output, since Argo CD acts on that at once. */
export function refuseClusterRemoval(removed: readonly string[], files: Files): void {
  if (removed.length === 0) return;
  const clusterOf = (path: string) => (ownerOf(path).length === 3 ? ownerOf(path).join("/") : undefined);
  const staying = new Set([...files.keys()].map(clusterOf));
  const going = [...groupBy(removed, clusterOf)].filter(([id]) => id !== undefined && !staying.has(id));
  if (going.length === 0) return;
  const lines = going.map(([id = "", lost]) => `  ${id} (${count(lost.length, "file")})`);
  const remedy =
    "If that is meant, run again with --allow-removal, or with FLEETC_ALLOW_REMOVAL=1 under cdk8s synth.";
  throw InputError.of(
    undefined,
    `this would remove ${count(going.length, "cluster")} from the output`,
    [...lines, remedy].join("\n"),
  );
}

/** Stops a partial run that would change a chart from which Argo CD renders for another cluster. */
export function refuseSharedChartChange(
  folder: string,
  { missing, edited, extra, kept }: Comparison,
  only: readonly Selection[],
): void {
  const scopes = [...missing, ...edited, ...extra].map(scopeOf);
  const changed = new Set(
    scopes.filter(({ area }) => area === "chart").map(({ app }) => paths.helmChart(app)),
  );
  if (changed.size === 0) return;
  const readers = kept
    .filter((path) => isAppFile(path) && !isSelected(path, only))
    .flatMap((path) => {
      const text = readIfPossible(join(folder, path)) ?? "";
      const chart =
        [...changed].some((one) => text.includes(one)) &&
        textOf(valueAt(attempt([], () => readData(text, path))?.[0], ["app", "path"]));
      return chart && changed.has(chart) ? [{ chart, cluster: scopeOf(path).target }] : [];
    });
  const remedy =
    "Nothing was changed. Run without --only, or name those clusters too. To hold them back, pin them.";
  throwIfErrors(
    readers.map(({ chart, cluster }) => ({
      ...error(undefined, `this would change dist/${chart}, which clusters outside --only deploy`, remedy),
      clusters: [cluster],
    })),
  );
}

/** What a user must know of the files that a run removed from `folder`. */
export function removalWarnings(removed: readonly string[], folder: string): Problem[] {
  return removed.filter(isStray).map((path): Problem => ({
    severity: "warning",
    at: startOf(posix.join(folder, path)),
    message: "fleetc did not write this file, and removed it: Argo CD syncs its folder",
    remedy: "To deploy plain manifests, make them an app with chart: {manifests: ./folder}.",
  }));
}
