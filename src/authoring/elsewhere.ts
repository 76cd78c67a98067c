// A packaged chart goes to strangers, so it must hold nothing of the machine or the moment that built it.
import { InputError } from "../base/errors.js";
import { startOf } from "../base/problem.js";
import type { TypedChartProps } from "../chart/definition.js";
import { printHelmChart } from "../chart/helm/print-chart.js";
import { likeliestOf } from "../chart/plain-run.js";
import type { Template } from "../chart/template.js";
import { schemaOfChart } from "../sources/chart-definition.js";
import { importTraced } from "../sources/import-traced.js";
import { trace } from "../sources/render-chart.js";
import type { TypeScriptChart } from "../sources/typescript.js";

/** Changes the year, the month, the day of the week, the hour, the minute and the second. */
const LATER = (((400 * 24 + 5) * 60 + 7) * 60 + 11) * 1000;

/** Runs code with an empty environment, at another time. */
async function elsewhere<Result>(run: () => Promise<Result>): Promise<Result> {
  const [{ env }, RealDate] = [process, Date];
  const now = () => RealDate.now() + LATER;
  process.env = {};
  globalThis.Date = new Proxy(RealDate, {
    construct: (type, given) => Reflect.construct(type, given.length > 0 ? given : [now()]) as Date,
    apply: () => new RealDate(now()).toString(),
    get: (type, key): unknown => (key === "now" ? now : Reflect.get(type, key)),
  });
  try {
    return await run();
  } finally {
    process.env = env;
    globalThis.Date = RealDate;
  }
}

/** Builds the chart again, and throws if it comes out differently. Its metadata may, such as a version from CI. */
export async function refuseFrozenInput(source: TypeScriptChart, template: Template): Promise<void> {
  const { folder } = source;
  const again = await elsewhere(async () => {
    const definition = (await importTraced(folder)) as TypedChartProps<unknown> & { kind: "typed" };
    const schema = schemaOfChart(definition, folder) ?? source.schema ?? {};
    const traced = await trace(folder, schema, {
      mode: "traced",
      chart: folder,
      chartInfo: template.chartInfo,
    });
    return printHelmChart(folder.name, definition, schema, traced);
  }).catch((thrown: unknown) => {
    if (template.outsideReads.length === 0) throw thrown;
    return new Map<string, string>();
  });
  const [changed] =
    [...(source.printHelmChart?.() ?? [])].find(
      ([path, text]) => path !== "Chart.yaml" && path !== "README.md" && again.get(path) !== text,
    ) ?? [];
  if (changed === undefined) return;
  const suspect = likeliestOf(template.outsideReads) ?? likeliestOf(template.suspects);
  throw InputError.of(
    suspect?.at ?? startOf(`charts/${folder.name}/chart.ts`),
    `${changed} would hold something of this machine or this moment, for everyone who installs the chart`,
    `${suspect?.reason ?? ""} Take it from a value. For a password, use f.generatedPassword().`.trim(),
  );
}
