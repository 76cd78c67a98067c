import { buildTemplate } from "../chart/build.js";
import type { ChartDefinition } from "../chart/definition.js";
import { valuesReference } from "../chart/symbolic.js";
import { factsOf } from "../config/placement.js";
import { isMap } from "../data/json.js";
import { suggest } from "../data/text.js";
import { startOf, type Position } from "../problems/problem.js";
import { errorMessage, Refusal } from "../problems/refusal.js";
import { fillTemplate } from "../render/fill.js";
import { defaultsOf, type Schema } from "../schema/schema.js";
import { validatorOf } from "../schema/validate.js";
import { chartFolders, valuesSchemaOf, type ChartFolder } from "./chart-folders.js";
import { importChart, runChartCode } from "./import-chart.js";
import type { Source } from "./source.js";

const NO_VALUES: Schema = { type: "object", properties: {}, additionalProperties: false };

/** `at` is the config line that names the chart. */
export async function openTypeScriptChart(
  project: string,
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
    throw Refusal.of(at, `there is no chart named "${name}"`, remedy);
  }

  const definition = await importChart(folder);
  if (!isDefinition(definition)) {
    const remedy = "Write `export default defineChart({ … })`, or defineConcreteChart for plain cdk8s code.";
    throw Refusal.of(startOf(`charts/${name}/chart.ts`), "the default export is not a chart", remedy);
  }
  const schema = checkedSchemaOf(folder) ?? (definition.kind === "symbolic" ? NO_VALUES : undefined);
  const run = <Result>(code: () => Result) => runChartCode(folder, code);
  const template =
    definition.kind === "symbolic"
      ? run(() => buildTemplate((chart) => definition.build(chart, valuesReference(schema ?? NO_VALUES))))
      : undefined;

  return {
    kind: definition.kind,
    name,
    schema,
    defaults: schema ? defaultsOf(schema) : {},
    definition,
    template,
    derive(fleet) {
      const derived: unknown = run(() => definition.derive?.(fleet));
      return isMap(derived) ? derived : {};
    },
    check(values, fleet) {
      const mismatch = run(() => definition.check?.(values, fleet));
      return mismatch ? [{ ...mismatch, path: mismatch.value.split(".") }] : [];
    },
    render(app) {
      if (template) return fillTemplate(template, app);
      // Values are shared between clusters, so a chart that changes them gets a copy.
      const build = definition.build as (...parameters: unknown[]) => void;
      return fillTemplate(
        run(() => buildTemplate((chart) => build(chart, structuredClone(app.values), factsOf(app)))),
        app,
      );
    },
  };
}

function isDefinition(value: unknown): value is ChartDefinition {
  return isMap(value) && (value.kind === "symbolic" || value.kind === "concrete") && "build" in value;
}

function checkedSchemaOf(folder: ChartFolder): Schema | undefined {
  try {
    const schema = valuesSchemaOf(folder);
    if (schema) validatorOf(schema);
    return schema;
  } catch (thrown) {
    if (thrown instanceof Refusal) throw thrown;
    const at = startOf(`charts/${folder.name}/values.schema.json`);
    throw Refusal.of(
      at,
      `the schema is not valid: ${errorMessage(thrown)}`,
      "Write it in JSON Schema draft 7.",
    );
  }
}
