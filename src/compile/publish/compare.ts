import { blobIdOf, blobIdOfFile } from "../../base/digest.js";
import { listFiles, readIfPossible, type Files } from "../../base/files.js";
import { compareText } from "../../base/text.js";
import { isForeign, isForeignFolder, isSelected, scopeOf } from "../../model/layout.js";
import type { Selection } from "../../model/selection.js";

/** How a folder differs from what the compiler printed. */
export interface Comparison {
  readonly missing: readonly string[];
  readonly edited: readonly string[];
  readonly extra: readonly string[];
  /** Files that are right as they are, or that are not this run's to change. */
  readonly kept: readonly string[];
}

/** The paths in an output folder. A folder that is foreign as a whole is one path, which ends in a slash. */
export function listOutput(folder: string): string[] {
  return listFiles(folder, isForeignFolder);
}

/** Whether a file has some content, perhaps with the line ends that `core.autocrlf` gives it. */
export function holdsContent(file: string, content: string): boolean {
  return (
    blobIdOfFile(file) === blobIdOf(content) || readIfPossible(file)?.replaceAll("\r\n", "\n") === content
  );
}

/** `differing` are those of `files` that the folder lacks, or has otherwise. Files outside `only` stay as they are. */
export function compareFolder(
  folder: string,
  { files, differing }: { readonly files: Files; readonly differing: readonly string[] },
  only?: readonly Selection[],
): Comparison {
  const present = new Set(listOutput(folder));
  const charts = new Set(only && [...files.keys()].flatMap((path) => helmChartOf(path) ?? []));
  const isExtra = (path: string) =>
    !files.has(path) && !isForeign(path) && (isSelected(path, only) || charts.has(helmChartOf(path) ?? ""));
  const changing = new Set(differing);
  const extra = new Set([...present].filter((path) => !changing.has(path) && isExtra(path)));
  return {
    missing: differing.filter((path) => !present.has(path)),
    edited: differing.filter((path) => present.has(path)).sort(compareText),
    extra: [...extra].sort(compareText),
    kept: [...present].filter((path) => !changing.has(path) && !extra.has(path) && !path.endsWith("/")),
  };
}

function helmChartOf(path: string): string | undefined {
  const { area, app } = scopeOf(path);
  return area === "chart" ? app : undefined;
}

export function isCurrent({ missing, edited, extra }: Comparison): boolean {
  return missing.length + edited.length + extra.length === 0;
}
