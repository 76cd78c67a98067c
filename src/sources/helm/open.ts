import { listSome } from "../../data/text.js";
import type { Position } from "../../problems/problem.js";
import { Refusal } from "../../problems/refusal.js";
import { chartLine, type HelmReference } from "../reference.js";
import type { Source } from "../source.js";
import { readChart } from "./chart.js";
import { copyOf } from "./copy.js";
import { fetchChart } from "./fetch.js";
import type { Helm } from "./program.js";
import { rendererOf } from "./render.js";
import { valueTypesOf } from "./value-types.js";

/** Someone else's Helm chart. `helm` is text when it cannot be run, and `at` is the line that names the chart. */
export async function openHelmChart(
  project: string,
  from: HelmReference,
  helm: Helm | string,
  at: Position,
): Promise<Source> {
  const label = from.kind === "local" ? from.path : `${from.chart} ${from.version}`;
  if (typeof helm === "string") {
    const remedy = "Install Helm 3 or 4: https://helm.sh/docs/intro/install/";
    throw Refusal.of(at, `the chart ${label} needs helm, which ${helm}`, remedy);
  }
  const chart = readChart(await fetchChart(project, from, helm, at), label, at);
  const source: Source = {
    kind: "helm",
    name: chart.name,
    schema: valueTypesOf(chart.files),
    defaults: {},
    derive: () => ({}),
    check: () => [],
    render: rendererOf(chart, helm),
  };
  if (from.kind === "remote")
    return { ...source, helmLocation: { repoURL: from.repoURL, chart: from.chart, version: from.version } };

  const { path, files, lost } = copyOf(chart, from.path);
  return {
    ...source,
    helmLocation: { path },
    helmFiles: files,
    render(app) {
      if (app.delivery !== "helm" || lost.length === 0) return source.render(app);
      throw Refusal.of(
        chartLine(app),
        `helm delivery copies ${label} into dist/, which holds only UTF-8 text, unlike ${listSome(lost)}`,
        `List such files in .helmignore, serve the chart from a repository, or set apps.${app.name}.argocd.delivery: rendered.`,
      );
    },
  };
}
