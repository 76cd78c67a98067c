// The constructs' own code is not rewritten, so JavaScript's spread, rest and map cannot see into what a chart passes
// to them: it may be unknown, or an object or list whose content depends on values. These functions can.
import { ChartError } from "../model/chart-error.js";
import { strictlyEqual } from "./trace/compare.js";
import { branchOn } from "./trace/control.js";
import { forOf, hasSegments, itemsOf, mapItems, someItem } from "./trace/lists.js";
import { append } from "./trace/loops.js";
import { combine, objectOf, omit, spreadParts } from "./trace/objects.js";
import { get } from "./trace/properties.js";
import { born } from "./trace/state.js";
import { KeyValue, boolean, hasKind, settle } from "./trace/values.js";
import { KIND, NIL } from "./value-type.js";

/** `object[key]` */
export function field<Source extends object, Key extends keyof Source & string>(
  object: Source,
  key: Key,
): Source[Key] {
  return get(object, key) as Source[Key];
}

/** `const { a, b } = object` */
export function pick<Source extends object, const Key extends keyof Source & string>(
  object: Source,
  ...keys: Key[]
): Pick<Source, Key> {
  return Object.fromEntries(keys.map((key) => [key, field(object, key)])) as unknown as Pick<Source, Key>;
}

/** `const { a, b, ...rest } = object`, as the named fields and the rest. */
export function take<Source extends object, const Key extends keyof Source & string>(
  object: Source,
  ...keys: Key[]
): [Pick<Source, Key>, Omit<Source, Key>] {
  return [pick(object, ...keys), omit(object, keys) as Omit<Source, Key>];
}

/** `{ ...a, ...b }` */
export function merged<Result extends object = Record<string, unknown>>(
  ...objects: unknown[]
): NoInfer<Result> {
  return combine(...objects) as Result;
}

/** `{ [key]: value }` */
export function withKey(key: unknown, value: unknown): object {
  return objectOf([new KeyValue(key, value)]);
}

/** `value === undefined ? otherwise : use(value)` */
export function ifGiven<Given, Result>(
  value: Given | undefined,
  use: (value: Given) => Result,
  otherwise?: Result,
): Result {
  return branchOn(
    hasKind(value, NIL),
    () => otherwise,
    () => use(settle(value) as Given),
  ) as Result;
}

/** `[...a, ...b]`, where a list that is not given is empty. */
export function joined<Item>(...lists: (Iterable<Item> | undefined)[]): Item[] {
  return born(lists.flatMap((list) => itemsOf(ifGiven(list, (given) => given, born([])))) as Item[]);
}

/** `list.map(change)` */
export function mapped<Item, Result>(list: readonly Item[], change: (item: Item) => Result): Result[] {
  return mapItems(list, (item) => change(item as Item)) as Result[];
}

/** Whether a list has an item with that text under a key. */
export function hasItem(list: unknown, key: string, text: string): unknown {
  const matches = (item: unknown) =>
    ifGiven(item, (given) => boolean(strictlyEqual(get(given, key), text)), false);
  return someItem(joined(list as unknown[]), matches);
}

/** `Object.assign({}, ...list.map(make))` */
export function mergedEach<Item>(list: readonly Item[], make: (item: Item) => unknown): object {
  const all = born({});
  forOf(list, (item) => append(all, spreadParts(make(item as Item))));
  return combine(all);
}

/** A text itself, or the name of an object. */
export function nameOf(named: unknown): unknown {
  return branchOn(
    hasKind(named, KIND.string),
    () => named,
    () => get(named, "name"),
  );
}

/** A list whose items must be the same for all values. */
export function fixedItems<Item>(list: readonly Item[], what: string): readonly Item[] {
  const items = itemsOf(list);
  if (hasSegments(items)) throw new ChartError(`the list of ${what} depends on values`, "Write it out.");
  return items as readonly Item[];
}
