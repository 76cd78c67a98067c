// The report's data, in a form that holds each distinct value once, at any depth.
import { isList, type Json } from "../base/json.js";
import { byIdentity, entry } from "../base/memo.js";
import { compareText } from "../base/text.js";

/**
 * A scalar, or the indexes of earlier entries: a list is `[-1, …items]`, and a map `[its list of keys, …values]`.
 * The last entry is the whole.
 */
export type PackedData = readonly (string | number | boolean | null | readonly number[])[];

const LIST = -1;

export function pack(data: object): PackedData {
  const entries: PackedData[number][] = [];
  const indexes = new Map<string, number>();
  const store = (item: PackedData[number]) =>
    entry(indexes, JSON.stringify(item), () => entries.push(item) - 1);
  const add = (value: unknown): number =>
    typeof value === "object" && value !== null ? addParts(value) : store(value as PackedData[number]);
  const addParts = byIdentity((value: object): number => {
    if (isList(value)) return store([LIST, ...value.map(add)]);
    const fields = Object.entries(value)
      .filter(([, child]) => child !== undefined)
      .sort(([a], [b]) => compareText(a, b));
    return store([add(fields.map(([key]) => key)), ...fields.map(([, child]) => add(child))]);
  });
  add(data);
  return entries;
}

export function unpack(entries: PackedData): unknown {
  const values: Json[] = [];
  for (const item of entries) {
    if (typeof item !== "object" || item === null) {
      values.push(item);
      continue;
    }
    const [head = LIST, ...rest] = item;
    const children = rest.map((index) => values[index] ?? null);
    const keys = values[head] as readonly string[] | undefined;
    values.push(
      keys ? Object.fromEntries(keys.map((key, index) => [key, children[index] ?? null])) : children,
    );
  }
  return values.at(-1);
}
