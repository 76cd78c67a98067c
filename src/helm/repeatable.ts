// What goes into dist/ must be the same on every run, and a chart need not be.
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { formatPath, isList, isMap, stringsIn, valueAt, type Json, type Path } from "../base/json.js";
import { byIdentity, once } from "../base/memo.js";
import { listSome } from "../base/text.js";
import { textOf } from "../kubernetes/fields.js";
import { callsBehind, IS_TEMPLATE, mayCall, withPipeline } from "./actions.js";
import type { ChartFiles } from "./archive.js";
import { dataIn } from "./chart.js";
import type { OutputReader, Printed } from "./output.js";
import { HelmError } from "./program.js";
import { helmTemplate, type Release } from "./template.js";

/** The chart works under Helm, but what it gives cannot be committed. */
export class NeedsHelmDelivery extends Error {}

const NOW = /\bnow\b/;
const KEYS = /\bkeys\b/;
const VALUES = /\bvalues\b/;
const UNREPEATABLE =
  /\b(?:rand(?:AlphaNum|Alpha|Numeric|Ascii|Bytes|Int)|uuidv4|shuffle|gen(?:CA|PrivateKey|(?:Self)?SignedCert)(?:WithKey)?|htpasswd|bcrypt|encryptAES|now|ago|values)\b/;

/** Into another year, month, day and weekday. */
const MUCH_LATER = 'dateModify "9999h"';

export interface RepeatableRender {
  readonly output: Buffer;
  /** Why Helm itself would not always give this. Each follows the chart's name. */
  readonly warnings: readonly string[];
  /** Whether another day could give something else. */
  readonly isDated?: boolean;
}

/** Every function whose result can depend on chance, the clock or the time zone. */
const UNCERTAIN = new RegExp(
  String.raw`${UNREPEATABLE.source}|\b(?:date|dateInZone|date_in_zone|htmlDate|htmlDateInZone|toDate|mustToDate|durationRound)\b`,
);
const UNCERTAIN_OR_KEYS = new RegExp(`${UNCERTAIN.source}|${KEYS.source}`);

const TRAP = "fleetc: an uncertain function ran";

/** The forms of a chart that are rendered. Each is made once, however many inputs it gets. */
const variantsOf = byIdentity((chart: ChartFiles) => {
  // Helm gives a map's keys in any order, so sorted is one of its own results.
  const sorted = once(() => withPipeline(chart, KEYS, "sortAlpha"));
  const reversed = once(() => withPipeline(chart, KEYS, "sortAlpha | reverse"));
  const files = () => sorted() ?? chart;
  const trap = (form: ChartFiles, names: RegExp) =>
    withPipeline(form, names, `printf "${TRAP} %.0s" | fail`) ?? form;
  return {
    files,
    reversed,
    later: once(() => withPipeline(files(), NOW, MUCH_LATER)),
    otherValues: once(() => withPipeline(files(), VALUES, "reverse")),
    trapped: once(() => trap(chart, UNCERTAIN_OR_KEYS)),
    trappedButKeys: once(() => trap(files(), UNCERTAIN)),
    hidesCalls: once(() => textsForTpl(chart).some((text) => mayCall(text, UNCERTAIN_OR_KEYS))),
  };
});

/** What a template may give to `tpl`, where no trap can be set: the defaults, and the chart's other files. */
function textsForTpl(files: ChartFiles): string[] {
  return [...files].flatMap(([path, content]) => {
    if (IS_TEMPLATE.test(path) || /(?:^|\/)crds\/|\.md$/.test(path) || !content.includes("{{")) return [];
    const defaults = /(?:^|\/)values\.yaml$/.test(path) ? dataIn(files, path) : undefined;
    return [...stringsIn(defaults ?? content.toString())].map(({ text }) => text);
  });
}

/** Renders a chart so that the result is known to repeat. Throws NeedsHelmDelivery if it does not. */
export async function renderRepeatably(
  chart: ChartFiles,
  release: Release,
  read: OutputReader,
): Promise<RepeatableRender> {
  const variants = variantsOf(chart);
  // The other zone never shares a date with this one.
  const render = (files: ChartFiles, zone = "Etc/GMT+12") => helmTemplate(files, release, zone);
  const explain = (output: Buffer, other: Buffer, functions: RegExp) =>
    output.equals(other) ? undefined : explainDifference(chart, read(output), read(other), functions);
  const probe = async (output: Buffer, variant: ChartFiles | undefined, functions: RegExp, says: string) => {
    const other = variant && (await render(variant).catch(undefinedIfRefused));
    const found = other && explain(output, other, functions);
    return found ? [`${says}: ${found}`] : [];
  };
  const probeKeys = (output: Buffer) =>
    probe(
      output,
      variants.reversed(),
      KEYS,
      "uses a map's keys in an order that Helm leaves to chance, and fleetc sorts",
    );

  // A render that gets past a `fail` behind every uncertain call made none, and so needs no second one.
  // What fails otherwise is rendered as it was written, for Helm's own words.
  if (!variants.hidesCalls() && !mayCall(release.values, UNCERTAIN_OR_KEYS)) {
    const certain = await unlessTripped(variants.trapped(), render);
    if (certain) return { output: certain, warnings: [] };
    const sorted = variants.reversed() && (await unlessTripped(variants.trappedButKeys(), render));
    if (sorted) return { output: sorted, warnings: await probeKeys(sorted) };
  }

  const output = await render(variants.files());
  // The pause outlasts a second, so a time stamp always shows.
  if (variants.later()) await sleep(1000);
  const difference = explain(output, await render(variants.files(), "Etc/GMT-14"), UNREPEATABLE);
  if (difference) throw new NeedsHelmDelivery(`renders differently each time: ${difference}`);

  // Two renders miss what changes rarely, so these force the change.
  const warnings = await Promise.all([
    probe(output, variants.later(), NOW, "depends on the date, so dist/ will go stale by itself"),
    probeKeys(output),
    probe(
      output,
      variants.otherValues(),
      VALUES,
      "uses a map's values in an order that Helm leaves to chance, so dist/ can go stale by itself",
    ),
  ]);
  return { output, warnings: warnings.flat(), isDated: warnings[0].length > 0 };
}

const firstRenders = new WeakMap<ChartFiles, Promise<Buffer | undefined>>();

/** A chart that trips a trap for one input mostly does for all, so the others wait to see, and spare that render. */
async function unlessTripped(
  trapped: ChartFiles,
  render: (files: ChartFiles) => Promise<Buffer>,
): Promise<Buffer | undefined> {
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
