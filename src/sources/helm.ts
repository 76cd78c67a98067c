import { posix } from "node:path";
import { cachedData } from "../base/cache.js";
import { decodeText } from "../base/decode.js";
import { digestOf } from "../base/digest.js";
import { attempt, InputError } from "../base/errors.js";
import { isMap } from "../base/json.js";
import { once } from "../base/memo.js";
import type { Position, Problem } from "../base/problem.js";
import { toJson } from "../base/yaml/node.js";
import { parseIfPossible, readData } from "../base/yaml/read.js";
import { apisAskedIn } from "../helm/capabilities.js";
import { readChart, switchesOf, type HelmChart } from "../helm/chart.js";
import { filesIn, type ChartContent } from "../helm/content.js";
import { defaultAt, hasDefault } from "../helm/defaults.js";
import { deliveredFiles } from "../helm/delivered.js";
import { fetchChart, type Fetcher, type RemoteChart } from "../helm/fetch.js";
import { openChartFolder, type ChartPlace } from "../helm/folder.js";
import { problemsFor } from "../helm/problems.js";
import { asHelmError, type Helm } from "../helm/program.js";
import { rendererOf } from "../helm/render.js";
import { valueTypesOf } from "../helm/value-types.js";
import type { Source } from "../model/app.js";
import type { Finding, InRender } from "../model/finding.js";
import type { Layer } from "../model/layer.js";
import { paths } from "../model/layout.js";
import { missingSubmodules } from "./submodules.js";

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
  const notes = editable ? [...repeatedDefaults(place, fetcher.helm), ...missingSubmodules(root, path)] : [];
  return copiedSource(withNotes(chart, notes), path, fetcher.helm, editable);
}

export function withNotes(chart: HelmChart, notes: readonly Finding<InRender>[]): HelmChart {
  return { ...chart, notes: [...(chart.notes ?? []), ...notes] };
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
  const { schema, switches, askedApis } = interfaceOf(helm.cache, chart.content);
  return {
    kind: "helm",
    name: chart.name,
    schema,
    switches,
    askedApis: () => askedApis,
    defaults: {},
    hasDefault: (path) => hasDefault(filesIn(chart.content), path),
    defaultAt: (path) => defaultAt(filesIn(chart.content), path),
    chartFiles: () => filesIn(chart.content),
    valuesFile: { editable, read: once(() => valuesFileOf(chart, label)) },
    derive: () => ({}),
    check: () => [],
    render: rendererOf(chart, helm),
  };
}

const interfaceOf = cachedData("chart interface", (chart: ChartContent) => {
  const files = filesIn(chart);
  return { schema: valueTypesOf(files), switches: switchesOf(files), askedApis: apisAskedIn(files) };
});

/** The keys that stand twice in the values.yaml of a chart of the project. */
function repeatedDefaults({ root, folder }: ChartPlace, { cache }: Helm): Finding<InRender>[] {
  const file = posix.join(folder, "values.yaml");
  const repeated = root.kind(file) === "file" ? repeatedKeysIn(cache, { bytes: root.bytes(file), file }) : [];
  return repeated.map(({ message, at }) => ({ rule: "duplicate-key", message, at }));
}

const repeatedKeysIn = cachedData("repeated keys", ({ bytes, file }: { bytes: Buffer; file: string }) => {
  const repeatedKeys: Problem[] = [];
  // A broken file is for Helm to report.
  attempt([], () => readData(decodeText(bytes, file), file, { repeatedKeys }));
  return repeatedKeys;
});

function valuesFileOf(chart: HelmChart, label: string): Layer | undefined {
  const [content, file] = [filesIn(chart.content).get("values.yaml"), posix.join(label, "values.yaml")];
  const node = content && parseIfPossible(content, file);
  const data = node && toJson(node);
  return isMap(data) ? { kind: "file", data, node } : undefined;
}
