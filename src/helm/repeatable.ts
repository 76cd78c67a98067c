// What goes into dist/ must be the same on every run, and a chart need not be.
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { formatPath, isList, isMap, valueAt, type Json, type JsonMap, type Path } from "../base/json.js";
import { byIdentity, once } from "../base/memo.js";
import { listSome } from "../base/text.js";
import { writeYaml } from "../base/yaml/write.js";
import { textOf } from "../kubernetes/fields.js";
import { callsBehind, withPipeline } from "./actions.js";
import type { ChartFiles } from "./archive.js";
import { hoursToAnotherDay } from "./clock.js";
import { filesIn, type ChartContent } from "./content.js";
import type { OutputReader, Printed } from "./output.js";
import { asHelmError, HelmError } from "./program.js";
import { runTemplate, type Release, type TemplateResult } from "./template.js";
import {
  HIDDEN_TRAP,
  hidesCalls,
  KEYS,
  NOW,
  UNCERTAIN,
  UNCERTAIN_OR_KEYS,
  UNREPEATABLE,
  VALUES,
  withHiddenTraps,
} from "./uncertain.js";

/** The chart works under Helm, but what it gives cannot be committed. */
export class NeedsHelmDelivery extends Error {}

/** Into another year, month, day and weekday. */
const MUCH_LATER = 'dateModify "9999h"';

export interface RepeatableRender extends TemplateResult {
  /** Why Helm itself would not always give this. Each follows the chart's name. */
  readonly warnings: readonly string[];
  /** Whether another day could give something else. */
  readonly isDated?: boolean;
}

const TRAP = "fleetc: an uncertain function ran";

/** The forms of a chart that are rendered. Each is made once, however many inputs it gets. */
const variantsOf = byIdentity((chart: ChartContent) => {
  // Helm gives a map's keys in any order, so sorted is one of its own results.
  const sorted = once(() => withPipeline(chart, KEYS, "sortAlpha") ?? chart);
  const trap = (form: ChartContent, names: RegExp) =>
    withPipeline(form, names, `printf "${TRAP} %.0s" | fail`) ?? form;
  return {
    sorted,
    reversed: once(() => withPipeline(chart, KEYS, "sortAlpha | reverse")),
    later: once(() => withPipeline(sorted(), NOW, MUCH_LATER)),
    otherValues: once(() => withPipeline(sorted(), VALUES, "reverse")),
    trapped: once(() => trap(chart, UNCERTAIN_OR_KEYS)),
    trappedButKeys: once(() => trap(sorted(), UNCERTAIN)),
  };
});

const DATED = "depends on the date, so dist/ will go stale by itself";
const UNORDERED = "in an order that Helm leaves to chance";

/** Renders a chart so that the result is known to repeat. Throws NeedsHelmDelivery if it does not. */
export async function renderRepeatably(
  chart: ChartContent,
  { values, ...rest }: Omit<Release, "values"> & { readonly values: JsonMap },
  read: OutputReader,
): Promise<RepeatableRender> {
  const [variants, files] = [variantsOf(chart), filesIn(chart)];
  const release = { ...rest, values: writeYaml(values) };
  const render = (form: ChartContent, hoursAhead?: number) => runTemplate(form, release, hoursAhead);
  const explain = ({ output }: TemplateResult, other: TemplateResult, functions: RegExp) =>
    output.equals(other.output)
      ? undefined
      : explainDifference(files, read(output), read(other.output), functions);
  const probe = async (
    result: TemplateResult,
    variant: ChartContent | undefined,
    functions: RegExp,
    says: string,
  ) => {
    const other = variant && (await render(variant).catch(undefinedIfRefused));
    const found = other && explain(result, other, functions);
    return found ? [`${says}: ${found}`] : [];
  };
  const probeKeys = (result: TemplateResult) =>
    probe(result, variants.reversed(), KEYS, `uses a map's keys ${UNORDERED}, and fleetc sorts`);

  // A render that gets past a `fail` behind every uncertain call made none. So it is Helm's own, and needs no second.
  // What fails otherwise is rendered as it was written, for Helm's own words.
  if (!hidesCalls(files, values, UNCERTAIN_OR_KEYS)) {
    if (variants.trapped() === chart) return { ...(await render(chart)), warnings: [] };
    const certain = await unlessTripped(variants.trapped(), render);
    if (certain) return { ...certain, warnings: [] };
    const sorted = variants.reversed() && (await unlessTripped(variants.trappedButKeys(), render));
    if (sorted) return { ...sorted, warnings: await probeKeys(sorted) };
  }

  // The second render is on another day, and the pause outlasts a second, so a time stamp always shows.
  const result = await render(variants.sorted());
  if (variants.later() || hidesCalls(files, values, NOW)) await sleep(1000);
  const second = await render(variants.sorted(), hoursToAnotherDay(new Date()));
  const difference = explain(result, second, UNREPEATABLE);
  if (difference) throw new NeedsHelmDelivery(`renders differently each time: ${difference}`);

  // Two renders miss what changes rarely, so these force the change, or find out whether `tpl` makes the call.
  const probeHidden = async (name: string, says: string) => {
    const names = new RegExp(`\\b${name}\\b`);
    if (!hidesCalls(files, values, names)) return [];
    const trapped = withHiddenTraps(variants.sorted(), values, names);
    const said = await runTemplate(trapped.chart, { ...release, values: writeYaml(trapped.values) }).then(
      () => "",
      (thrown: unknown) => asHelmError(thrown).message,
    );
    return said.includes(HIDDEN_TRAP) ? [`${says}: it calls ${name} through tpl`] : [];
  };
  const staleByItself = `${UNORDERED}, so dist/ can go stale by itself`;
  const found = await Promise.all([
    probe(result, variants.later(), NOW, DATED),
    probeHidden("now", DATED),
    probeKeys(result),
    probeHidden("keys", `uses a map's keys ${staleByItself}`),
    probe(result, variants.otherValues(), VALUES, `uses a map's values ${staleByItself}`),
    probeHidden("values", `uses a map's values ${staleByItself}`),
  ]);
  const warnings = found.flat();
  return { ...result, warnings, isDated: warnings.some((warning) => warning.startsWith(DATED)) };
}

const firstRenders = new WeakMap<ChartContent, Promise<TemplateResult | undefined>>();

/** A chart that trips a trap for one input mostly does for all, so the others wait to see, and spare that render. */
async function unlessTripped(
  trapped: ChartContent,
  render: (chart: ChartContent) => Promise<TemplateResult>,
): Promise<TemplateResult | undefined> {
  const first = firstRenders.get(trapped);
  if (first && !(await first.catch(() => undefined))) return undefined;
  const result = render(trapped).catch(undefinedIfRefused);
  if (!first) firstRenders.set(trapped, result);
  return result;
}

/** A chart may well refuse a date next year, which says nothing of today's render. */
function undefinedIfRefused(thrown: unknown): undefined {
  if (thrown instanceof HelmError) return undefined;
  throw thrown;
}

/** `data.password in app/templates/secret.yaml, from randAlphaNum in templates/secret.yaml`. Never the values. */
function explainDifference(
  files: ChartFiles,
  first: readonly Printed[],
  second: readonly Printed[],
  functions: RegExp,
): string | undefined {
  const [longer, other] = first.length >= second.length ? [first, second] : [second, first];
  const fields = longer.flatMap(({ template, value }, index) =>
    [...pathsThatDiffer(value, other[index]?.value)].map((path) => ({
      template,
      path,
      value: valueAt(value, path),
    })),
  );
  // A checksum only follows from the cause.
  const isChecksum = ({ path, value }: (typeof fields)[number]) =>
    /checksum|hash|sha\d/i.test(String(path.at(-1))) || /^[0-9a-f]{40,}$/.test(textOf(value) ?? "");
  const found = fields.find((field) => !isChecksum(field)) ?? fields[0];
  if (found === undefined) return undefined;
  const calls = callsBehind(files, found.template, functions);
  const where = `${formatPath(found.path) || "an object"} in ${found.template}`;
  return calls.length > 0 ? `${where}, from ${listSome(calls)}` : where;
}

export function* pathsThatDiffer(a: Json | undefined, b: Json | undefined, path: Path = []): Generator<Path> {
  if (isDeepStrictEqual(a, b)) return;
  const keysOf = (value: Json | undefined): Path =>
    isList(value) ? [...value.keys()] : isMap(value) ? Object.keys(value) : [];
  const steps = a === undefined || b === undefined ? [] : [...new Set([...keysOf(a), ...keysOf(b)])];
  const inner = steps.flatMap((step) => [
    ...pathsThatDiffer(valueAt(a, [step]), valueAt(b, [step]), [...path, step]),
  ]);
  yield* inner.length > 0 ? inner : [path];
}
