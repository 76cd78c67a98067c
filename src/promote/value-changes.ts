// What a chart's new version does to an app's values.
import { isDeepStrictEqual } from "node:util";
import { formatPath, isList, isMap, own, valueAt, type Json, type JsonMap } from "../base/json.js";
import { byIdentity, entry } from "../base/memo.js";
import { merge } from "../config/merge.js";
import { isSecretText } from "../diff/changes.js";
import type { DiffWarning } from "../diff/differences.js";
import { withoutSecrets } from "../diff/secrets.js";
import type { ChartFiles } from "../helm/archive.js";
import { dataIn, dependenciesOf, scalarText, subchartsOf } from "../helm/chart.js";
import { unreadValues } from "../helm/unread-values.js";
import { mapOf } from "../kubernetes/fields.js";
import type { ResolvedApp } from "../model/app.js";
import { decides, positionOf } from "../model/layer.js";

type Keys = readonly string[];

/** The values that are set and no longer read, and the defaults that change and are not overridden. */
export function valueChanges(before: ResolvedApp, after: ResolvedApp): DiffWarning[] {
  const [old, now] = [before.source.chartFiles?.(), after.source.chartFiles?.()];
  if (!old || !now) return [];
  const scope = { area: "values", target: after.cluster.id, app: after.name } as const;
  // The values.yaml of a chart in the project is the user's too.
  const written = after.source.valuesFile?.editable ? after.source.valuesFile.read() : undefined;
  const values = written ? merge(written.data, after.values) : after.values;
  const layers = [...(written ? [written] : []), ...after.valueLayers];
  const { dropped, defaults } = entry(comparisons(now), JSON.stringify([keyOf(old), values]), () => ({
    dropped: droppedValues(old, now, values),
    defaults: changedDefaults(old, now, values),
  }));

  return [
    ...dropped.map(({ path, likely }): DiffWarning => {
      const at = positionOf(layers, path);
      const hint = likely === undefined ? "" : `. Did it become "${likely}"?`;
      const message = `the new version no longer reads ${formatPath(path)}${at ? `, which ${at.file}:${at.line} sets` : ""}${hint}`;
      return { ...scope, id: "value-dropped", message };
    }),
    ...defaults
      .filter(({ path }) => !decides(after.helmValues, path))
      .map(({ path, from, to }): DiffWarning => {
        const { before: was, after: is } = withoutSecrets(
          { path, action: "changed", before: from, after: to },
          isSecretText,
        );
        const message = `the default of ${formatPath(path)} ${describeChange(was, is)}`;
        return { ...scope, id: "default-changed", message };
      }),
  ];
}

interface ValueComparison {
  readonly dropped: ReturnType<typeof droppedValues>;
  readonly defaults: readonly ChangedDefault[];
}

const comparisons = byIdentity<ChartFiles, Map<string, ValueComparison>>(() => new Map());
let charts = 0;
const keyOf = byIdentity<ChartFiles, number>(() => charts++);

/** A list is described by the items that differ, which may be far from its start. */
function describeChange(from: Json | undefined, to: Json | undefined): string {
  if (!isList(from) || !isList(to)) return `changes from ${show(from)} to ${show(to)}`;
  const without = (all: readonly Json[], others: readonly Json[]) =>
    all.filter((item) => !others.some((other) => isDeepStrictEqual(item, other)));
  const [gained, lost] = [without(to, from), without(from, to)];
  const parts = [gained.length > 0 && `gains ${show(gained)}`, lost.length > 0 && `loses ${show(lost)}`];
  return parts.filter(Boolean).join(" and ") || "has its items in another order";
}

/** A template's `if` and `default` take all of these for no value. */
const isUnset = (value: Json | undefined) =>
  ["null", '""', "{}", "[]"].includes(JSON.stringify(value ?? null));

function show(value: Json | undefined): string {
  const text = value === undefined ? "nothing" : JSON.stringify(value);
  return text.length > 100 ? `${text.slice(0, 100)}…` : text;
}

/** Whether a chart reads a path of these values. */
function readerOf(files: ChartFiles, values: JsonMap, others: JsonMap): (path: Keys) => boolean {
  const unread = unreadValues(files, values, others);
  return (path) => !unread.some((one) => one.path.every((key, index) => key === path[index]));
}

function droppedValues(old: ChartFiles, now: ChartFiles, values: JsonMap) {
  const wasRead = readerOf(old, values, {});
  return unreadValues(now, values).filter(({ path }) => wasRead(path));
}

/** A chart's values.yaml over those of the dependencies that `values` leaves enabled. */
function defaultsIn(files: ChartFiles, values: JsonMap, folder = ""): JsonMap {
  const written = mapOf(dataIn(files, `${folder}values.yaml`));
  const given = merge(written, values);
  const inner = subchartsOf(files, folder).flatMap(({ keys, folder: below }) =>
    keys.map((key) => [key, defaultsIn(files, mapOf(own(given, key)), below)] as const),
  );
  const all = merge(Object.fromEntries(inner), written);
  const effective = merge(all, values);
  const disabled = dependenciesOf(files, folder).filter(({ condition }) => {
    const answers = scalarText(condition)
      .split(",")
      .map((path) => valueAt(effective, path.trim().split(".")));
    return answers.find((answer) => typeof answer === "boolean") === false;
  });
  const off = disabled.map(({ alias, name }) => [scalarText(alias ?? name), { enabled: false }] as const);
  return { ...all, ...Object.fromEntries(off) };
}

interface ChangedDefault {
  readonly path: Keys;
  readonly from: Json | undefined;
  readonly to: Json | undefined;
}

function changedDefaults(old: ChartFiles, now: ChartFiles, values: JsonMap): ChangedDefault[] {
  const [before, after] = [defaultsIn(old, values), defaultsIn(now, values)];
  const both = merge(before, after);
  const [wasRead, isRead] = [readerOf(old, both, values), readerOf(now, both, values)];

  function differences(from: Json | undefined, to: Json | undefined, path: Keys): ChangedDefault[] {
    if (isDeepStrictEqual(from, to) || (isUnset(from) && isUnset(to)) || !isRead(path)) return [];
    // A key that is new to the chart has no earlier default.
    if (from === undefined && !wasRead(path)) return [];
    if (!isMap(from) || !isMap(to)) return [{ path, from, to }];
    const chosen = valueAt(values, [...path, "enabled"]);
    if (path.length > 0 && (chosen ?? from.enabled) === false && (chosen ?? to.enabled) === false) return [];
    return Object.keys({ ...from, ...to }).flatMap((key) =>
      differences(own(from, key), own(to, key), [...path, key]),
    );
  }
  return differences(before, after, []);
}
