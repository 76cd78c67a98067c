import { isList, isMap, own, type Json } from "../../base/json.js";
import type { Operator, Value } from "../expression.js";
import { goEntries, goJson, textOf } from "../go-json.js";
import { helper } from "../helm/go-syntax.js";
import { BOOLEAN, COUNT, listType, TEXT } from "../value-type.js";

const itemsOf = (list: Value): readonly Json[] => (isList(list) ? list : []);

export const JOIN: Operator = {
  type: TEXT,
  value: (texts, separator) => itemsOf(texts).map(textOf).join(textOf(separator)),
  go: (texts, separator) => `join ${separator.text} ${texts.code}`,
};

/** For a list of texts. */
export const INCLUDES: Operator = {
  type: BOOLEAN,
  value: (list, item) => itemsOf(list).some((candidate) => goJson(candidate) === goJson(item)),
  go: (list, item) => `has ${item.code} ${list.or("(list)")}`,
};

export const HAS_KEY: Operator = {
  type: BOOLEAN,
  value: (map, key) => isMap(map) && Object.hasOwn(map, textOf(key)),
  go: (map, key) => `hasKey ${map.or("(dict)")} ${key.text}`,
};

export const INHERITED_KEYS = Object.getOwnPropertyNames(Object.prototype).sort();

export const IS_INHERITED: Operator = {
  type: BOOLEAN,
  value: (key) => INHERITED_KEYS.includes(textOf(key)),
  go: (key) => `eq "true" (${helper("isInherited", key.text)})`,
};

export const VALUE_AT: Operator = {
  value: (map, key) => (isMap(map) ? own(map, textOf(key)) : undefined),
  go: (map, key) => `index ${map.code} ${key.text}`,
};

export const LIST_LENGTH: Operator = {
  type: COUNT,
  value: (list) => itemsOf(list).length,
  go: (list) => `len ${list.code}`,
};

export const FIRST_ITEM: Operator = {
  value: (list) => itemsOf(list)[0],
  go: (list) => `first ${list.code}`,
};

// Helm's own functions give nil for an empty list, so each of these falls back to one.

export const SUBLIST: Operator = {
  value: (list, start, end) => itemsOf(list).slice(Number(start), Number(end)),
  go: (list, start, end) => `${helper("sublist", list.code, start.code, end.code)} | fromJsonArray`,
};

export const REVERSED: Operator = {
  value: (list) => itemsOf(list).toReversed(),
  go: (list) => `default (list) (reverse ${list.code})`,
};

export const SORTED_TEXTS: Operator = {
  value: (list) => itemsOf(list).map(textOf).sort(),
  go: (list) => `default (list) (sortAlpha (concat (list) ${list.code}))`,
};

/** For a list of scalars. The detour through JSON makes Go's kinds of number one. */
export const DISTINCT: Operator = {
  value: (list) => [...new Set(itemsOf(list))],
  go: (list) => `toJson ${list.code} | fromJsonArray | uniq`,
};

export const WITHOUT: Operator = {
  value: (list, text) => itemsOf(list).filter((item) => item !== text),
  go: (list, text) => `default (list) (without ${list.code} ${text.code})`,
};

/** Helm holds a number as a float from a file, and as an integer from `--set` or a template. JSON makes them one. */
export const WITHOUT_NUMBER: Operator = {
  value: WITHOUT.value,
  go: (list, number) =>
    `default (list) (without (toJson ${list.code} | fromJsonArray) (list ${number.code} | toJson | fromJsonArray | first))`,
};

/** A list in the order of a second one, which gives each item its place. */
export const BY_RANK: Operator = {
  name: "sorted",
  value(list, ranks) {
    const byRank = new Map(itemsOf(list).map((item, index) => [Number(itemsOf(ranks)[index]), item]));
    return [...byRank].sort(([a], [b]) => a - b).map(([, item]) => item);
  },
  go: (list, ranks) => `${helper("byRank", list.code, ranks.code)} | fromJsonArray`,
};

export const MOST_ROUNDS = 100_000;

/** 0, 1 and so on, below a number. */
export const COUNT_TO: Operator = {
  type: listType(COUNT),
  value: (end) => Array.from({ length: Math.min(Number(end), MOST_ROUNDS) }, (_, index) => index),
  go: (end) => `until (int (min ${MOST_ROUNDS} (max 0 ${end.code})))`,
};

/** JavaScript puts the keys that look like an index first, by their number. */
const inKeyOrder = (keys: readonly Json[]) =>
  Object.keys(Object.fromEntries(keys.map((key) => [textOf(key), 0])));

/** A map's keys, as `Object.keys` gives them when they were set in sorted order. */
export const KEYS: Operator = {
  type: listType(TEXT),
  value: (map) => inKeyOrder(goEntries(map).map(([key]) => key)),
  go: (map) => `${helper("keyOrder", `(keys ${map.code} | sortAlpha)`)} | fromJsonArray`,
};

/** The keys of an object that got these keys in this order. */
export const KEY_ORDER: Operator = {
  type: listType(TEXT),
  value: (keys) => inKeyOrder(itemsOf(keys)),
  go: (keys) => `${helper("keyOrder", `(uniq ${keys.code})`)} | fromJsonArray`,
};
