import { InputError } from "../base/errors.js";
import { isMap } from "../base/json.js";
import { once } from "../base/memo.js";
import type { Position } from "../base/problem.js";
import { Project } from "../base/project.js";
import { VARIABLE } from "../base/questions.js";
import { defaultsOf, type Schema } from "../base/schema/schema.js";
import { suggest } from "../base/text.js";
import type { ChartDependency } from "../chart/definition.js";
import { printHelmChart } from "../chart/helm/print-chart.js";
import type { Template } from "../chart/template.js";
import { asChartFiles, type ChartFiles } from "../helm/archive.js";
import type { Source } from "../model/app.js";
import { importDefinition, schemaOfChart } from "./chart-definition.js";
import { chartFolders, ownerOfCode, type ChartFolder } from "./chart-folders.js";
import { loadCode, runChartCode } from "./import-chart.js";
import { isolated } from "./isolate.js";
import { rendererOf } from "./render-chart.js";
import { importChartRules } from "./rules.js";
import type { FetcherFor } from "./through-helm.js";
import { withDraftVersions } from "./typed-dependencies.js";

const NO_VALUES: Schema = { type: "object", properties: {}, additionalProperties: false };

export interface TypeScriptChart extends Source {
  /** A typed chart, built once for any values. */
  readonly template: Template | undefined;
  readonly kubeVersion: string | undefined;
  readonly folder: ChartFolder;
  readonly dependencies: readonly ChartDependency[];
  /** As `render`, with a fixed text for each generated password. */
  readonly renderSample: Source["render"];
  /** The emitted Helm chart, with its dependencies. */
  readonly wholeChart: () => ChartFiles;
}

/** `at` is the config line that names the chart. */
export async function openTypeScriptChart(
  project: Project,
  name: string,
  at: Position | undefined,
  fetcher?: FetcherFor,
): Promise<TypeScriptChart> {
  const folders = chartFolders(project);
  const folder = folders.find((candidate) => candidate.name === name);
  if (folder === undefined) {
    const remedy = `${suggest(
      name,
      folders.map((known) => known.name),
    )} A chart of your own goes in charts/${name}/chart.ts.`;
    throw InputError.of(at, `there is no chart named "${name}"`, remedy);
  }

  // These change the names and the order that cdk8s gives, in any chart.
  for (const variable of ["CDK8S_LEGACY_HASH", "CDK8S_DISABLE_SORT"]) project.ask(VARIABLE, variable);
  const chart = await loadCode(ownerOfCode(folder), () => loadChart(project, folder));
  const { template, dependencies } = chart;
  if (!template || (template.helmNeeds.parts.length === 0 && dependencies.length === 0)) return chart;
  const { throughHelm } = await import("./through-helm.js");
  return { ...chart, ...(await throughHelm(project, chart, template, fetcher)) };
}

async function loadChart(project: Project, folder: ChartFolder): Promise<TypeScriptChart> {
  const { name } = folder;
  const definition = isolated(withDraftVersions(project, folder, await importDefinition(folder)));
  const schema =
    schemaOfChart(definition, folder) ?? (definition.kind === "concrete" ? undefined : NO_VALUES);
  const run = <Result>(code: () => Result) => runChartCode(folder, code);
  const { template, ...renderer } = await rendererOf(definition, folder, schema ?? NO_VALUES);
  const { cloud } = definition;

  const chart: TypeScriptChart = {
    kind: definition.kind === "concrete" ? "concrete" : "typed",
    name,
    description: definition.description,
    schema,
    template,
    folder,
    kubeVersion: definition.kind === "concrete" ? undefined : definition.kubeVersion,
    defaults: schema ? defaultsOf(schema) : {},
    cloud: cloud && ((...parameters) => run(() => cloud(...parameters))),
    rules: await importChartRules(folder),
    printHelmChart:
      template && definition.kind !== "concrete"
        ? once(() => printHelmChart(name, definition, schema ?? NO_VALUES, template))
        : undefined,
    derive(fleet) {
      const derived: unknown = run(() => definition.derive?.(fleet));
      return isMap(derived) ? derived : {};
    },
    check(values, fleet) {
      const mismatch = run(() => definition.check?.(values, fleet));
      return mismatch ? [{ ...mismatch, path: mismatch.value.split(".") }] : [];
    },
    ...renderer,
    dependencies: (definition.kind === "typed" ? definition.dependencies : undefined) ?? [],
    renderSample: renderer.render,
    wholeChart: () => asChartFiles(chart.printHelmChart?.() ?? []),
  };
  return chart;
}
