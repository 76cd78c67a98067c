// The versions of a typed chart's dependencies, where its code writes them.
import { InputError } from "../base/errors.js";
import type { Folder } from "../base/folder.js";
import type { Position } from "../base/problem.js";
import type { FileEdits, Project } from "../base/project.js";
import type { ChartDefinition, ChartDependency } from "../chart/definition.js";
import { importDefinition, positionOfKey } from "./chart-definition.js";
import { ownerOfCode, type ChartFolder } from "./chart-folders.js";
import { loadCode } from "./import-chart.js";

const dependenciesOf = (definition: ChartDefinition) =>
  (definition.kind === "typed" ? definition.dependencies : undefined) ?? [];

/** Neither builds the chart nor fetches anything. */
export const importDependencies = async (folder: ChartFolder) =>
  dependenciesOf(await loadCode(ownerOfCode(folder), () => importDefinition(folder)));

/** The line of each dependency's version. */
export function dependencyLines(folder: ChartFolder, dependencies: readonly ChartDependency[]): Position[] {
  return dependencies.map((_, index) =>
    positionOfKey(folder, ["dependencies", ...Array<string>(index + 1).fill("version")]),
  );
}

/** The text in quotes after a `version` key, and its offset in the file. */
function literalAt(root: Folder, { file, line, column }: Position) {
  const lines = root.text(file).split("\n");
  const [, key, version] =
    /^(version["']?\s*:\s*["'])([^"'\\]*)["']\s*(?:[,}]|\/\/|$)/.exec(
      lines[line - 1]?.slice(column - 1) ?? "",
    ) ?? [];
  const above = lines.slice(0, line - 1).reduce((sum, one) => sum + one.length + 1, 0);
  return key === undefined || version === undefined
    ? undefined
    : { version, offset: above + column - 1 + key.length };
}

/** The chart's files with new versions, which are given by each dependency's alias or name. */
export async function editVersions(
  folder: ChartFolder,
  versions: ReadonlyMap<string, string>,
): Promise<FileEdits> {
  const dependencies = await importDependencies(folder);
  const lines = dependencyLines(folder, dependencies);
  const texts = new Map<string, string>();
  // From the last, so that no edit moves another.
  for (const [index, at] of [...lines.entries()].reverse()) {
    const { name = "", alias = name, version } = dependencies[index] ?? {};
    const literal = literalAt(folder.root, at);
    if (literal === undefined || literal.version !== version)
      throw InputError.of(
        at,
        `the code computes the version of ${alias}, so fleetc cannot edit it`,
        "Edit it by hand and run `fleetc synth`, or write each dependency's version in quotes in the list.",
      );
    const wanted = versions.get(alias);
    if (wanted === undefined) continue;
    const text = texts.get(at.file) ?? folder.root.text(at.file);
    texts.set(at.file, text.slice(0, literal.offset) + wanted + text.slice(literal.offset + version.length));
  }
  return new Map([...texts].map(([file, text]) => [file, Buffer.from(text)]));
}

/** Code is loaded from the disk, where an upgrade has not yet written its edits. */
export function withDraftVersions(
  project: Project,
  folder: ChartFolder,
  definition: ChartDefinition,
): ChartDefinition {
  if (definition.kind !== "typed" || !definition.dependencies) return definition;
  const lines = dependencyLines(folder, definition.dependencies);
  const dependencies = definition.dependencies.map((one, index) => {
    const at = lines[index];
    const drafted = at && project.drafts.has(at.file) ? literalAt(project, at) : undefined;
    return { ...one, version: drafted?.version ?? one.version };
  });
  return { ...definition, dependencies };
}
