import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../base/errors.js";
import type { Files } from "../base/files.js";
import { groupBy } from "../base/memo.js";
import type { Problem } from "../base/problem.js";
import { openProject, Project } from "../base/project.js";
import { compileChanged, type Compiled } from "../compile/changed.js";
import type { CompileOptions } from "../compile/resolve.js";
import { isChartFile, isSelected, ownerOf, regionIdOf } from "../model/layout.js";
import { covers, refuseUnknownClusters, type Selection } from "../model/selection.js";
import { readFolder } from "../stored/folder.js";
import { baseCommit, listOutputAt, openHistory } from "../stored/git.js";
import { diffOutputs, type Diff, type DiffOptions } from "./diff.js";
import { sortWarnings } from "./findings.js";
import { replacedLists } from "./replaced-lists.js";

/** The working config's output against the one committed at `base`, and the compile's warnings that it does not account for. */
export async function diffProject(
  root: Project | string,
  base: string,
  options: CompileOptions = {},
): Promise<{ diff: Diff; warnings: readonly Problem[]; compiled: Compiled }> {
  const { only, progress } = options;
  const project = openProject(root);
  const history = await openHistory(project);
  const commit = await baseCommit(history, base);

  // One cluster's revision stands in its region's ApplicationSet, so whole regions are compared.
  const regions = only?.map(([environment, region]): Selection => [environment, region]);
  const output = project.absolute("dist");
  const [compiled] = await Promise.all([
    compileChanged(project, { ...options, only: regions, output }),
    listOutputAt(project, base),
  ]);
  for (const [id, names] of groupBy(compiled.clusters, regionIdOf))
    refuseUnknownClusters(
      only,
      id,
      names.map((name) => name.slice(id.length + 1)),
    );

  progress?.("Comparing");
  const isWanted = (path: string) => isChartFile(path) || isSelected(path, regions);
  const before =
    commit === undefined ? new Map<string, string>() : await history.output(commit, isWanted, compiled.files);
  const diff = await diffOutputs(before, compiled.files, { only, history, project, progress });
  const { brought, earlier, others } = await sortWarnings(project, compiled, diff, (file) =>
    history.file(base, file),
  );
  const replaced = commit === undefined ? [] : await replacedLists(project, history, commit, options);
  const warnings = [...diff.warnings, ...replaced.filter(({ target }) => diff.selected(target))];
  return {
    diff: { ...diff, warnings, findings: { brought, earlier: earlier.length } },
    warnings: others,
    compiled,
  };
}

/** Two output folders, named relative to `from`. */
export function diffFolders(
  from: string,
  old: string,
  now: string,
  options: Pick<DiffOptions, "only" | "progress"> = {},
): Promise<Diff> {
  const [before, after] = [readOutput(from, old), readOutput(from, now)];
  const has = (files: Files, part: Selection) =>
    [...files.keys()].some((path) => covers([part], ownerOf(path)));
  const unknown = options.only?.find((part) => !has(before, part) && !has(after, part));
  if (unknown) throw new UsageError(`--only ${unknown.filter(Boolean).join("/")} is in neither folder`);
  return diffOutputs(before, after, options);
}

/** An empty folder is an output with nothing in it. */
function readOutput(from: string, name: string): Files {
  const folder = resolve(from, name);
  const files = readFolder(folder, name);
  if (files.size > 0 || readdirSync(folder).length === 0) return files;
  throw new UsageError(
    `${name} is not an output folder, such as dist/. To see how two clusters differ, run \`fleetc compare CLUSTER CLUSTER\`.`,
  );
}
