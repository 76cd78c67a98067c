// What a dotted key of the command line names in an app, and what a text given for it means.
import { UsageError } from "../base/errors.js";
import { isList, isMap, valueAt, type Json, type JsonMap, type Path } from "../base/json.js";
import { readPlainScalar } from "../base/yaml/scalars.js";
import { nameOfItem } from "../config/lists.js";
import { merge, mergeKeepingNulls } from "../config/merge.js";
import { wholeVariable } from "../config/variables.js";
import { mapOf } from "../kubernetes/fields.js";
import type { ResolvedApp } from "../model/app.js";
import { decidingLayer } from "../model/layer.js";

/** An app's entry as the config resolves it, over its cluster's variables and its chart's defaults. */
export function entryOf({ settings, cluster, source, helmValues }: ResolvedApp): JsonMap {
  return {
    ...(settings as JsonMap),
    vars: merge(mapOf(cluster.settings.vars as JsonMap), mapOf(settings.vars as JsonMap)),
    values: mergeKeepingNulls(source.valuesFile?.read()?.data ?? {}, helmValues),
  };
}

const STEP = /\["((?:[^"\\]|\\.)*)"\]|\[(\d+)\]|([^.[\]]+)/g;

/** The path within an app's entry. As for `explain`, a key names a value, or else a setting. */
export function pathOfKey(key: string, entries: readonly JsonMap[]): Path {
  const steps = [...key.matchAll(STEP)].map(([, quoted, index, word = ""]) => {
    if (index !== undefined) return Number(index);
    return quoted === undefined ? word : (JSON.parse(`"${quoted}"`) as string);
  });
  if (steps.length === 0 || key.replace(STEP, "").replaceAll(".", "") !== "")
    throw new UsageError(
      `"${key}" is no key. Write it as image.tag, env[0].value or labels["example.com/team"]`,
    );
  if (steps[0] === "vars" && steps.length > 1) return steps;
  for (const start of [["values"], []]) {
    const known = entries.map((entry) => pathIn(valueAt(entry, start), steps)).find(Boolean);
    if (known) return [...start, ...known];
  }
  return ["values", ...steps];
}

/** The app's own variable that a value stands for on every cluster, or else the value's path. Others may use it too. */
export function throughVariable(path: Path, apps: readonly ResolvedApp[]): Path {
  const [section, ...within] = path;
  const variables = apps.map(({ valueLayers, settings }) => {
    const name = wholeVariable(valueAt(decidingLayer(valueLayers, within)?.data, within));
    return name !== undefined && valueAt(settings as JsonMap, name.split(".")) !== undefined
      ? name
      : undefined;
  });
  const [name, other] = new Set(variables);
  return section === "values" && name !== undefined && other === undefined && !variables.includes(undefined)
    ? name.split(".")
    : path;
}

/** The name of the first list item that a path leads through, if it has one. */
export function itemNameAt(entry: JsonMap | undefined, path: Path): string | undefined {
  const item = valueAt(entry, path.slice(0, path.findIndex((step) => typeof step === "number") + 1));
  return path.some((step) => typeof step === "number") && isMap(item) ? nameOfItem(item) : undefined;
}

/** The path that some steps spell, where a key may have dots in it. Undefined if the data lacks it. */
function pathIn(data: Json | undefined, steps: Path): Path | undefined {
  if (steps.length === 0 || data === undefined) return data === undefined ? undefined : [];
  for (let length = 1; length <= steps.length; length++) {
    const key = isList(data) ? Number(steps[0]) : steps.slice(0, length).join(".");
    const rest = pathIn(valueAt(data, [key]), steps.slice(isList(data) ? 1 : length));
    if (rest) return [key, ...rest];
  }
  return undefined;
}

/** A text as a value of the type that it replaces. It is never a number that would be spelt otherwise. */
export function typedLike(replaced: Json | undefined, text: string, key: string): Json {
  if (isMap(replaced) || isList(replaced))
    throw new UsageError(`${key} is a ${isList(replaced) ? "list" : "map"}. Name one value within it`);
  if (typeof replaced === "string") return text;
  const read = readPlainScalar(text);
  if (typeof replaced === "boolean" && typeof read !== "boolean")
    throw new UsageError(`${key} is true or false, and cannot be "${text}"`);
  return typeof replaced === "boolean" || String(read) === text ? read : text;
}
