// A Helm source's values, as an entry's `valuesFiles` and `values`.
import { isDeepStrictEqual } from "node:util";
import { digestOf } from "../base/digest.js";
import {
  isMap,
  mapChildren,
  valueAt,
  withoutField,
  withValue,
  type Json,
  type JsonMap,
  type Path,
} from "../base/json.js";
import { isMajority, largestGroup } from "../base/votes.js";
import { mergeKeepingNulls } from "../config/merge.js";
import { unreadValues } from "../helm/unread-values.js";
import { mapOf } from "../kubernetes/fields.js";
import { decides } from "../model/layer.js";
import { parameterPath, withParameters } from "./helm-values.js";
import { leavesIn, type Leaf } from "./leaves.js";
import type { ImportedSource, ValueFile } from "./source.js";
import { printYaml } from "./write.js";

/** One way to write a source's values. */
export interface ValuesForm {
  /** Keeps what seldom matters: the chart's own values.yaml among the files, and values that it seems not to read. */
  readonly exact?: boolean;
  readonly longNumbersAsText?: boolean;
  /** The fleet's `global` may hold only keys that this source has. */
  readonly ownGlobal?: boolean;
  /** Copies the files into `values`. */
  readonly inline?: boolean;
}

/** From the shortest to the most literal. Only a render can tell which a chart needs, so each is tried in turn. */
export const FORMS: readonly ValuesForm[] = [
  {},
  { exact: true },
  { exact: true, longNumbersAsText: true },
  { exact: true, ownGlobal: true },
  { exact: true, ownGlobal: true, inline: true },
  { exact: true, ownGlobal: true, inline: true, longNumbersAsText: true },
];

export interface SourceValues {
  readonly form: ValuesForm;
  readonly valuesFiles: readonly string[];
  /** Files that the project needs among those, by path. */
  readonly copies: ReadonlyMap<string, string>;
  /** What the files come to. */
  readonly beneath: JsonMap;
  readonly values: JsonMap;
  /** The number of values that were left out, since the chart never reads them. */
  readonly unread: number;
}

export function sourceValues(
  helm: NonNullable<ImportedSource["helm"]>,
  app: string,
  form: ValuesForm,
): SourceValues {
  const { files: all, inline, parameters } = helm.input;
  const merged = (layers: readonly JsonMap[]) => layers.reduce(mergeKeepingNulls, {});
  // Given as a file, the chart's own defaults add only their nulls, which Helm then removes.
  const valuesOf = (file: ValueFile) => (file.isDefaults ? mapOf(nullsIn(file.values)) : file.values);
  const files = all.filter(({ isDefaults }) => form.exact || !isDefaults);
  const listed = form.inline ? [] : files.slice(0, files.findLastIndex(({ path }) => path !== undefined) + 1);

  const copies = new Map<string, string>();
  const valuesFiles = listed.map((file) => {
    if (file.path !== undefined) return file.path;
    const text = printYaml(valuesOf(file));
    const path = `values/${app}-${digestOf(text).slice(0, 6)}.yaml`;
    copies.set(path, text);
    return `./${path}`;
  });

  const given = merged([...all.map(({ values }) => values), inline?.values ?? {}]);
  const whole = withParameters(given, parameters, form.longNumbersAsText ?? false);
  // A parameter can reach into a file's list. `values` replaces a list, and so gets all of it.
  const setPaths = parameters.map(({ name }) => parameterPath(name)).map(upToList);
  const own = setPaths.reduce<Json>(
    (values, path) => withValue(values, path, valueAt(whole, path) ?? null),
    merged([...files.slice(listed.length).map(valuesOf), inline?.values ?? {}]),
  );
  const unread = form.exact ? [] : unreadValues(helm.files, mapOf(withoutField(own, ["global"])), whole);
  return {
    form,
    valuesFiles,
    copies,
    beneath: merged(listed.map(({ values }) => values)),
    values: without(mapOf(own), unread),
    unread: unread.length,
  };
}

function upToList(path: Path): Path {
  const index = path.findIndex((step) => typeof step === "number");
  return index < 0 ? path : path.slice(0, index);
}

/** Undefined if there is none. */
function nullsIn(value: Json): Json | undefined {
  if (!isMap(value)) return value === null ? null : undefined;
  const kept = mapChildren(value, nullsIn);
  return Object.keys(mapOf(kept)).length > 0 ? kept : undefined;
}

/** Without some fields, and without the maps that lose all their keys by that. */
function without(values: JsonMap, fields: readonly { readonly path: Path }[]): JsonMap {
  const pruned = (rest: Json, path: Path): Json => {
    const [next, parent] = [withoutField(rest, path), path.slice(0, -1)];
    return parent.length > 0 && isDeepStrictEqual(valueAt(next, parent), {}) ? pruned(next, parent) : next;
  };
  return mapOf(fields.reduce<Json>((rest, { path }) => pruned(rest, path), values));
}

/** Each cluster's `global`: the keys that most Helm sources of the fleet get, with one value a cluster. */
export function sharedGlobals(clusters: readonly (readonly SourceValues[])[]): Leaf[][] {
  const sources = clusters.flat();
  const leavesOf = ({ values }: SourceValues) =>
    leavesIn(mapOf(values.global), ["global"]).filter(({ value }) => value !== null && !isMap(value));
  const paths = new Map(sources.flatMap(leavesOf).map(({ path }) => [JSON.stringify(path), path]));
  const has = (path: Path) => (one: SourceValues) => decides(one.values, path) || decides(one.beneath, path);

  const shared = clusters.map((): Leaf[] => []);
  for (const path of paths.values()) {
    const valueIn = ({ values }: SourceValues) => valueAt(values, path) ?? null;
    const agreeing = clusters.map((some) =>
      largestGroup(
        some.filter((one) => valueIn(one) !== null && !isMap(valueIn(one))),
        valueIn,
      ),
    );
    const isUnwelcome = sources.some((one) => one.form.ownGlobal && !has(path)(one));
    if (isUnwelcome || !isMajority(agreeing.flat().length, sources.length)) continue;
    for (const [index, [first, second]] of agreeing.entries())
      if (first && second) shared[index]?.push({ path, value: valueIn(first) });
  }
  return shared;
}

/** A source's values without those that the cluster's `global` gives it. Its files lie over that. */
export function withoutGlobal({ values, beneath }: SourceValues, global: readonly Leaf[]): JsonMap {
  const given = global.filter(
    ({ path, value }) => isDeepStrictEqual(valueAt(values, path), value) && !decides(beneath, path),
  );
  return without(values, given);
}
