import { posix } from "node:path";
import { cachedData } from "../base/cache.js";
import { digestOf } from "../base/digest.js";
import { InputError } from "../base/errors.js";
import { isMap } from "../base/json.js";
import { once } from "../base/memo.js";
import type { Position } from "../base/problem.js";
import { toJson } from "../base/yaml/node.js";
import { parseIfPossible } from "../base/yaml/read.js";
import { readChart, type HelmChart } from "../helm/chart.js";
import { filesIn, type ChartContent } from "../helm/content.js";
import { hasDefault } from "../helm/defaults.js";
import { deliveredFiles } from "../helm/delivered.js";
import { fetchChart, type Fetcher, type RemoteChart } from "../helm/fetch.js";
import { openChartFolder, type ChartPlace } from "../helm/folder.js";
import { problemsFor } from "../helm/problems.js";
import { asHelmError, type Helm } from "../helm/program.js";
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
export async function openLocalChart(place: ChartPlace, fetcher: Fetcher): Promise<Source> {
  const { root, folder: path, at } = place;
  const editable = root.kind(path) === "folder";
  const chart = editable
    ? await openChartFolder(place, fetcher)
    : readChart(root.bytes(path), path, at, fetcher.helm.cache);
  return copiedSource(chart, path, fetcher.helm, editable);
}

/** A chart that helm delivery copies into dist/, so that an edit reaches no cluster until it has compiled. */
export function copiedSource(chart: HelmChart, label: string, helm: Helm, editable = false): Source {
  // No TypeScript chart has a dot in its name, and no two other charts have one label.
  const path = paths.helmChart(
    `${chart.name.replace(/[^\w-]/g, "-")}.${digestOf(label + (chart.variant ?? "")).slice(0, 8)}`,
  );
  const source = helmSource(chart, label, helm, editable);
  const copy = new Map<string, string>();
  const makeCopy = once(async () => {
    for (const [file, content] of await deliveredFiles(chart.content, helm))
      copy.set(`${path}/${file}`, content);
  });
  return {
    ...source,
    helmLocation: { path },
    helmFiles: () => copy,
    async render(app) {
      const rendering = await source.render(app);
      if (app.delivery === "helm")
        await makeCopy().catch((thrown: unknown) => {
          throw new InputError(problemsFor(asHelmError(thrown).message, app));
        });
      return rendering;
    },
  };
}

function helmSource(chart: HelmChart, label: string, helm: Helm, editable = false): Source {
  return {
    kind: "helm",
    name: chart.name,
    schema: valueTypes(helm.cache, chart.content),
    defaults: {},
    hasDefault: (path) => hasDefault(filesIn(chart.content), path),
    chartFiles: () => filesIn(chart.content),
    valuesFile: { editable, read: once(() => valuesFileOf(chart, label)) },
    derive: () => ({}),
    check: () => [],
    render: rendererOf(chart, helm),
  };
}

const valueTypes = cachedData("value types", (chart: ChartContent) => valueTypesOf(filesIn(chart)));

function valuesFileOf(chart: HelmChart, label: string): Layer | undefined {
  const [content, file] = [filesIn(chart.content).get("values.yaml"), posix.join(label, "values.yaml")];
  const node = content && parseIfPossible(content, file);
  const data = node && toJson(node);
  return isMap(data) ? { kind: "file", data, node } : undefined;
}
