import { blobIdOf, blobIdOfFile } from "../../base/digest.js";
import { readIfPossible, type Files } from "../../base/files.js";
import { compareText } from "../../base/text.js";
import { isForeign, isSelected, scopeOf } from "../../model/layout.js";
import type { Selection } from "../../model/selection.js";
import type { Survey } from "../survey.js";

/** How a folder differs from what the compiler printed. */
export interface Comparison {
  readonly missing: readonly string[];
  readonly edited: readonly string[];
  readonly extra: readonly string[];
  /** Files that are right as they are, or that are not this run's to change. */
  readonly kept: readonly string[];
}

/** Whether a file has some content, perhaps with the line ends that `core.autocrlf` gives it. */
export function holdsContent(file: string, content: string): boolean {
  return (
    blobIdOfFile(file) === blobIdOf(content) || readIfPossible(file)?.replaceAll("\r\n", "\n") === content
  );
}

/** A new output, beside what a folder has. */
export interface OutputChange {
  readonly files: Files;
  /** Those of `files` that the folder lacks, or has otherwise. */
  readonly differing: readonly string[];
  readonly present: Survey;
}

/** Files outside `only` stay as they are. */
export function compareFolder(
  { files, differing, present }: OutputChange,
  only?: readonly Selection[],
): Comparison {
  const charts = new Set(only && [...files.keys()].flatMap((path) => helmChartOf(path) ?? []));
  const isExtra = (path: string) =>
    !files.has(path) && !isForeign(path) && (isSelected(path, only) || charts.has(helmChartOf(path) ?? ""));
  const changing = new Set(differing);
  const extra = new Set([...present.keys()].filter((path) => !changing.has(path) && isExtra(path)));
  return {
    missing: differing.filter((path) => !present.has(path)),
    edited: differing.filter((path) => present.has(path)).sort(compareText),
    extra: [...extra].sort(compareText),
    kept: [...present.keys()].filter(
      (path) => !changing.has(path) && !extra.has(path) && !path.endsWith("/"),
    ),
  };
}

function helmChartOf(path: string): string | undefined {
  const { area, app } = scopeOf(path);
  return area === "chart" ? app : undefined;
}

export function isCurrent({ missing, edited, extra }: Comparison): boolean {
  return missing.length + edited.length + extra.length === 0;
}
