import valid from "semver/functions/valid.js";
import { errorMessage, InputError } from "../base/errors.js";
import { isMap } from "../base/json.js";
import { startOf, type Position } from "../base/problem.js";
import { Project } from "../base/project.js";
import { defaultsOf, type Schema } from "../base/schema/schema.js";
import { validatorOf } from "../base/schema/validate.js";
import { suggest } from "../base/text.js";
import type { ChartDefinition } from "../chart/definition.js";
import { printHelmChart } from "../chart/helm/print-chart.js";
import type { Source } from "../model/app.js";
import { chartFolders, valuesSchemaOf, type ChartFolder } from "./chart-folders.js";
import { importChart, runChartCode } from "./import-chart.js";
import { isolated } from "./isolate.js";
import { rendererOf } from "./render-chart.js";
import { importChartRules } from "./rules.js";

const NO_VALUES: Schema = { type: "object", properties: {}, additionalProperties: false };

/** `at` is the config line that names the chart. */
export async function openTypeScriptChart(
  project: Project,
  name: string,
  at: Position | undefined,
): Promise<Source> {
  const folders = chartFolders(project);
  const folder = folders.find((candidate) => candidate.name === name);
  if (folder === undefined) {
    const remedy = `${suggest(
      name,
      folders.map((known) => known.name),
    )} A chart of your own goes in charts/${name}/chart.ts.`;
    throw InputError.of(at, `there is no chart named "${name}"`, remedy);
  }

  project.hasUnknownReads = true;
  const exported = await importChart(folder);
  if (!isDefinition(exported)) {
    const remedy = "Write `export default f.chart({ … })`.";
    throw InputError.of(startOf(`charts/${name}/chart.ts`), "the default export is not a chart", remedy);
  }
  const definition = isolated(exported);
  refuseBadVersion(definition, folder);
  const schema = checkedSchemaOf(folder) ?? (definition.kind === "concrete" ? undefined : NO_VALUES);
  const run = <Result>(code: () => Result) => runChartCode(folder, code);
  const { template, ...renderer } = await rendererOf(definition, folder, schema ?? NO_VALUES);
  const { cloud } = definition;

  return {
    kind: definition.kind === "concrete" ? "concrete" : "typed",
    name,
    description: definition.description,
    schema,
    defaults: schema ? defaultsOf(schema) : {},
    cloud: cloud && ((...parameters) => run(() => cloud(...parameters))),
    rules: await importChartRules(folder),
    printHelmChart: template && definition.kind !== "concrete" ? () => printHelmChart(name, definition, schema ?? NO_VALUES, template) : undefined,
    derive(fleet) {
      const derived: unknown = run(() => definition.derive?.(fleet));
      return isMap(derived) ? derived : {};
    },
    check(values, fleet) {
      const mismatch = run(() => definition.check?.(values, fleet));
      return mismatch ? [{ ...mismatch, path: mismatch.value.split(".") }] : [];
    },
    ...renderer,
  };
}

function isDefinition(value: unknown): value is ChartDefinition {
  return (
    isMap(value) && ["typed", "references", "concrete"].includes(value.kind as string) && "build" in value
  );
}

/** Helm refuses a chart whose version is not semver, but takes a short one such as 1.2. */
function refuseBadVersion(definition: ChartDefinition, folder: ChartFolder): void {
  if (definition.kind === "concrete") return;
  for (const key of ["version", "appVersion"] as const) {
    const value: unknown = definition[key];
    const isValid =
      typeof value === "string" &&
      (key === "appVersion" ||
        valid(value) !== null ||
        (/^v?\d+(\.\d+)?$/.test(value) && definition.kind === "references"));
    if (value === undefined || isValid) continue;
    const lines = folder.root.text(`charts/${folder.name}/chart.ts`).split("\n");
    const index = Math.max(
      0,
      lines.findIndex((line) => new RegExp(`\\b${key}\\s*:`).test(line)),
    );
    const at = {
      file: `charts/${folder.name}/chart.ts`,
      line: index + 1,
      column: Math.max(0, lines[index]?.indexOf(key) ?? 0) + 1,
    };
    const [form, example] = key === "version" ? ["semver", "1.4.0"] : ["text", "1.30"];
    throw InputError.of(
      at,
      `the chart's ${key} ${JSON.stringify(value)} is not ${form}`,
      `Write it as in "${example}".`,
    );
  }
}

function checkedSchemaOf(folder: ChartFolder): Schema | undefined {
  try {
    const schema = valuesSchemaOf(folder);
    if (schema) validatorOf(schema);
    return schema;
  } catch (thrown) {
    if (thrown instanceof InputError) throw thrown;
    const at = startOf(`charts/${folder.name}/values.schema.json`);
    throw InputError.of(
      at,
      `the schema is not valid: ${errorMessage(thrown)}`,
      "Write it in JSON Schema draft 7.",
    );
  }
}
