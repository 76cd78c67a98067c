import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../base/errors.js";
import type { Files } from "../base/files.js";
import type { Problem } from "../base/problem.js";
import { openProject, Project } from "../base/project.js";
import type { Compilation, CompileOptions } from "../compile/compile.js";
import { ownerOf, scopeOf } from "../model/layout.js";
import { covers, type Selection } from "../model/selection.js";
import { readFolder } from "../stored/folder.js";
import { openHistory, outputAt } from "../stored/git.js";
import { diffOutputs, type Diff, type DiffOptions } from "./diff.js";

/** The working config's output against the one committed at `base`, and the compile's warnings that it does not account for. */
export async function diffProject(
  root: Project | string,
  base: string,
  options: CompileOptions = {},
): Promise<{ diff: Diff; warnings: readonly Problem[]; compilation: Compilation }> {
  const { only, progress } = options;
  const project = openProject(root);
  const history = await openHistory(project);
  // One cluster's revision stands in its region's ApplicationSet, so whole regions are read.
  const regions = only?.map(([environment, region]): Selection => [environment, region]);
  const before = await outputAt(
    history,
    base,
    (path) => scopeOf(path).area === "chart" || covers(regions, ownerOf(path)),
  );

  const { compile } = await import("../compile/compile.js");
  const { printFleet } = await import("../compile/print.js");
  const { sortWarnings } = await import("./findings.js");
  const compilation = await compile(project, options);
  const { fleet, files } = compilation;
  const after = only?.some(([, , cluster]) => cluster !== undefined)
    ? new Map(printFleet(fleet, regions))
    : files;
  progress?.("Comparing");
  const diff = await diffOutputs(before, after, { only, history, project, progress });
  const { brought, earlier, others } = await sortWarnings(compilation, diff, (file) =>
    history.file(base, file),
  );
  return { diff: { ...diff, findings: { brought, earlier: earlier.length } }, warnings: others, compilation };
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
