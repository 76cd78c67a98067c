import { posix } from "node:path";
import { cachedData } from "../base/cache.js";
import { digestOf } from "../base/digest.js";
import { contentOf, isBinary, type Files } from "../base/files.js";
import { isMap } from "../base/json.js";
import { once } from "../base/memo.js";
import type { Position } from "../base/problem.js";
import { Project } from "../base/project.js";
import { toJson } from "../base/yaml/node.js";
import { parseIfPossible } from "../base/yaml/read.js";
import { IS_TEMPLATE } from "../helm/actions.js";
import { filesIn, readChart, type ChartContent, type HelmChart } from "../helm/chart.js";
import { fetchChart, type Fetcher, type RemoteChart } from "../helm/fetch.js";
import { HELM_TEXT } from "../helm/line-ends.js";
import { packChart } from "../helm/pack.js";
import type { Helm } from "../helm/program.js";
import { rendererOf } from "../helm/render.js";
import { valueTypesOf } from "../helm/value-types.js";
import type { Source } from "../model/app.js";
import type { Layer } from "../model/layer.js";
import { paths } from "../model/layout.js";

/** A chart in a repository. `at` is the line that names it. */
export async function openRemoteChart(from: RemoteChart, fetcher: Fetcher, at: Position): Promise<Source> {
  const { repoURL, chart: name, version } = from;
  const source = helmSource(await fetchChart(from, fetcher, at), `${name}-${version}`, fetcher.helm);
  return { ...source, helmLocation: { repoURL, chart: name, version } };
}

/** A chart's folder or archive in the project. */
export async function openLocalChart(
  project: Project,
  path: string,
  fetcher: Fetcher,
  at: Position,
): Promise<Source> {
  const editable = project.kind(path) === "folder";
  const chart = editable
    ? await packChart({ root: project, folder: path, label: path, at, editable }, fetcher)
    : readChart(project.bytes(path), path, at, fetcher.helm.cache);
  return copiedSource(chart, path, fetcher.helm, editable);
}

/** A chart that helm delivery copies into dist/, so that an edit reaches no cluster until it has compiled. */
export function copiedSource(chart: HelmChart, label: string, helm: Helm, editable = false): Source {
  // No TypeScript chart has a dot in its name, and no two other charts have one label.
  const path = paths.helmChart(`${chart.name.replace(/[^\w-]/g, "-")}.${digestOf(label).slice(0, 8)}`);
  return {
    ...helmSource(chart, label, helm, editable),
    helmLocation: { path },
    helmFiles: () => copyOf(chart, path),
  };
}

function helmSource(chart: HelmChart, label: string, helm: Helm, editable = false): Source {
  return {
    kind: "helm",
    name: chart.name,
    schema: valueTypes(helm.cache, chart.content),
    defaults: {},
    valuesFile: { editable, read: once(() => valuesFileOf(chart, label)) },
    derive: () => ({}),
    check: () => [],
    render: rendererOf(chart, helm),
  };
}

const valueTypes = cachedData("value types", (chart: ChartContent) => valueTypesOf(filesIn(chart)));

function valuesFileOf({ files }: HelmChart, label: string): Layer | undefined {
  const [content, file] = [files.get("values.yaml"), posix.join(label, "values.yaml")];
  const node = content && parseIfPossible(content, file);
  const data = node && toJson(node);
  return isMap(data) ? { kind: "file", data, node } : undefined;
}

/** These have done their work by now, and in dist/ would hide more files from git or from Helm. */
const HOUSEKEEPING = /(?:^|\/)\.(?:git(?:ignore|attributes)?|helmignore|DS_Store)(?:\/|$)/;

function copyOf({ files }: HelmChart, folder: string): Files {
  const readsFiles = [...files].some(
    ([path, bytes]) => IS_TEMPLATE.test(path) && /\.Files\b/.test(bytes.toString()),
  );
  const copied = [...files].flatMap(([path, bytes]) => {
    const content = contentOf(bytes);
    // Only a template that reads a file could miss a picture, or tell that git changed a line's end on the way.
    const isData = !HELM_TEXT.test(path);
    if (HOUSEKEEPING.test(path) || (isBinary(content) && isData && !readsFiles)) return [];
    return [
      [`${folder}/${path}`, isData && readsFiles ? content : content.replaceAll("\r\n", "\n")] as const,
    ];
  });
  return new Map(copied);
}
