// What a dotted key of the command line names in an app, and what a text given for it means.
import { UsageError } from "../base/errors.js";
import { isList, isMap, valueAt, type Json, type JsonMap, type Path } from "../base/json.js";
import { readPlainScalar } from "../base/yaml/scalars.js";
import { mergeKeepingNulls } from "../config/merge.js";
import type { ResolvedApp } from "../model/app.js";

/** An app's entry as the config resolves it, with its chart's defaults beneath its `values`. */
export function entryOf({ settings, source, helmValues }: ResolvedApp): JsonMap {
  return {
    ...(settings as JsonMap),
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
  for (const start of [["values"], []]) {
    const known = entries.map((entry) => pathIn(valueAt(entry, start), steps)).find(Boolean);
    if (known) return [...start, ...known];
  }
  return ["values", ...steps];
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
