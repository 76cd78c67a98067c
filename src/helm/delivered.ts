// The copy of a chart in dist/helm, from which Argo CD renders it under helm delivery.
import { cachedBytes } from "../base/cache.js";
import { contentOf, isBinary } from "../base/files.js";
import { valueAt } from "../base/json.js";
import { compareText } from "../base/text.js";
import { entriesOf, type ArchiveEntry, type ChartFiles } from "./archive.js";
import { dataIn, scalarText } from "./chart.js";
import { filesIn, IS_TEMPLATE, type ChartContent } from "./content.js";
import { HELM_TEXT } from "./line-ends.js";
import type { Helm } from "./program.js";
import { helmPackage } from "./template.js";

/** These have done their work by now, and in dist/ would hide more files from git or from Helm. */
const HOUSEKEEPING = /(?:^|\/)\.(?:git(?:ignore|attributes)?|helmignore|DS_Store)(?:\/|$)/;

/** The files that Helm loads, with each dependency unpacked, by path within the chart. Throws a HelmError. */
export async function deliveredFiles(content: ChartContent, helm: Helm): Promise<Map<string, string>> {
  const files = Buffer.isBuffer(content)
    ? filesIn(content)
    : keptApart(entriesOf(await packaged(helm.cache, { helm: helm.version, files: content })));
  // `tpl` can reach a file for a value.
  const readsFiles = [...files].some(
    ([path, bytes]) => IS_TEMPLATE.test(path) && /\b(?:Files|tpl)\b/.test(bytes.toString()),
  );
  const copied = [...files].flatMap(([path, bytes]) => {
    const text = contentOf(bytes);
    // Only a template that reads a file could miss a picture, or tell that git changed a line's end on the way.
    const isData = !HELM_TEXT.test(path);
    if (HOUSEKEEPING.test(path) || (isBinary(text) && isData && !readsFiles)) return [];
    return [[path, isData && readsFiles ? text : text.replaceAll("\r\n", "\n")] as const];
  });
  return new Map(copied);
}

/** Only `helm package` tells which files .helmignore leaves. */
const packaged = cachedBytes("package", (input: { helm: string; files: ChartFiles }) =>
  helmPackage(input.files),
);

/**
 * `helm package` writes each dependency to charts/<name>/, its Chart.yaml first, so two versions of one would mix.
 * Those get charts/<name>-<version>/.
 */
function keptApart(entries: readonly ArchiveEntry[]): ChartFiles {
  const own = entries.filter(([path]) => !/^charts\/[^/]+\//.test(path));
  const subcharts: { name: string; entries: ArchiveEntry[] }[] = [];
  for (const [path, content] of entries) {
    const [, name, inner = ""] = /^charts\/([^/]+)\/(.*)$/s.exec(path) ?? [];
    if (name !== undefined && inner === "Chart.yaml") subcharts.push({ name, entries: [] });
    if (name !== undefined) subcharts.at(-1)?.entries.push([inner, content]);
  }
  const placed = subcharts.flatMap(({ name, entries: inner }) => {
    const files = keptApart(inner);
    const hasNamesake = subcharts.filter((one) => one.name === name).length > 1;
    const folder = hasNamesake
      ? `${name}-${scalarText(valueAt(dataIn(files, "Chart.yaml"), ["version"]))}`
      : name;
    return [...files].map(([path, content]): ArchiveEntry => [`charts/${folder}/${path}`, content]);
  });
  return new Map([...own, ...placed].sort(([a], [b]) => compareText(a, b)));
}
