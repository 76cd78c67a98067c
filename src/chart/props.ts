// JavaScript's own spread, rest and map cannot see into what a chart passes to a construct: it may be a reference,
// or an object or list whose content depends on values. These do the same for every kind of chart.
import { ChartError } from "../model/chart-error.js";
import { each } from "./helpers/collections.js";
import { kindOf } from "./analysis.js";
import { unlessEmpty } from "./trace/cdk8s.js";
import { append } from "./trace/loops.js";
import { when, type Condition } from "./helpers/logic.js";
import { hasPlainValues } from "./session.js";
import { isReference, lift, lower, spreadBehind } from "./symbolic.js";
import { strictlyEqual } from "./trace/compare.js";
import { branch, branchOn } from "./trace/control.js";
import { forOf, hasSegments, itemsOf, mapItems, someItem } from "./trace/lists.js";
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
  if (hasPlainValues()) return get(object, key) as Source[Key];
  // A reference has only the keys that its schema allows.
  return (key in object ? object[key] : undefined) as Source[Key];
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
  const named = pick(object, ...keys);
  if (hasPlainValues()) return [named, omit(object, keys) as Omit<Source, Key>];
  const rest = Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key as Key)));
  return [named, rest as Omit<Source, Key>];
}

/** `{ ...a, ...b }` */
export function merged<Result extends object = Record<string, unknown>>(
  ...objects: unknown[]
): NoInfer<Result> {
  if (hasPlainValues()) return combine(...objects) as Result;
  return objects.reduce<object>((all, one) => ({ ...all, ...(one as object) }), {}) as Result;
}

/** `{ [key]: value }` */
export function withKey(key: unknown, value: unknown): object {
  if (hasPlainValues()) return objectOf([new KeyValue(key, value)]);
  return { [lower<string>(key as string)]: value };
}

/** `value === undefined ? otherwise : use(value)`. A reference counts as given, and leaves out what is made of it. */
export function ifGiven<Given, Result>(
  value: Given | undefined,
  use: (value: Given) => Result,
  otherwise?: Result,
): Result {
  if (hasPlainValues())
    return branchOn(
      hasKind(value, NIL),
      () => otherwise,
      () => use(settle(value) as Given),
    ) as Result;
  return value === undefined ? (otherwise as Result) : use(value);
}

/** `condition ? yes() : no`, for a condition that is a boolean. */
export function ifTrue<Result>(condition: unknown, yes: () => Result, no: Result): Result {
  if (hasPlainValues()) return branch(condition, yes, () => no) as Result;
  return isReference(condition) ? (when(condition as boolean, yes(), no) as Result) : condition ? yes() : no;
}

/** `[...a, ...b]`, where a list that is not given is empty. */
export function joined<Item>(...lists: (Iterable<Item> | undefined)[]): Item[] {
  if (!hasPlainValues()) return lists.flatMap((list) => [...(list ?? [])]);
  return born(lists.flatMap((list) => itemsOf(ifGiven(list, (given) => given, born([])))) as Item[]);
}

/** `list.map(change)` */
export function mapped<Item, Result>(list: readonly Item[], change: (item: Item) => Result): Result[] {
  if (hasPlainValues()) return mapItems(list, (item) => change(item as Item)) as Result[];
  return [...list].flatMap((item) => {
    const source = spreadBehind(item);
    return source ? ([...each(source as never, (one) => change(one as Item))] as Result[]) : [change(item)];
  });
}

/** Whether a list has an item with that text under a key. What a reference holds is not looked into. */
export function hasItem(list: unknown, key: string, text: string): Condition {
  if (!hasPlainValues()) {
    if (isReference(list)) lift(list);
    const items: unknown[] = Array.isArray(list) ? list : [];
    return items.some(
      (item) => !isReference(item) && (item as Record<string, unknown> | undefined)?.[key] === text,
    );
  }
  const matches = (item: unknown) =>
    ifGiven(item, (given) => boolean(strictlyEqual(get(given, key), text)), false);
  return someItem(joined(list as unknown[]), matches) as Condition;
}

/** `list.some(test)`. Items that are spread from a reference are taken to pass. */
export function someOf<Item>(list: readonly Item[], test: (item: Item) => Condition): Condition {
  if (hasPlainValues()) return someItem(list, (item) => test(item as Item)) as Condition;
  return list.some((item) => isReference(item) || test(item) === true);
}

/** `Object.assign({}, ...list.map(make))`, without the items that are spread from a reference. */
export function mergedEach<Item>(list: readonly Item[], make: (item: Item) => unknown): object {
  if (!hasPlainValues()) return merged<object>(...list.filter((item) => !isReference(item)).map(make));
  const all = born({});
  forOf(list, (item) => append(all, spreadParts(make(item as Item))));
  return combine(all);
}

/** A map, or undefined in place of one that is empty. */
export function unlessNone<Map extends object>(map: Map): Map | undefined {
  return hasPlainValues() ? (unlessEmpty(map) as Map) : Object.keys(map).length > 0 ? map : undefined;
}

/** A text itself, or the name of an object. */
export function nameOf(named: unknown): unknown {
  const nameIn = (object: unknown) => field(object as { name: unknown }, "name");
  if (hasPlainValues())
    return branchOn(
      hasKind(named, KIND.string),
      () => named,
      () => nameIn(named),
    );
  const isText = typeof named === "string" || (isReference(named) && kindOf(lift(named)) === KIND.string);
  return isText ? named : nameIn(named);
}

/** A list whose items must be the same for all values. */
export function fixedItems<Item>(list: readonly Item[], what: string): readonly Item[] {
  const items = hasPlainValues() ? itemsOf(list) : list;
  if (hasSegments(items)) throw new ChartError(`the list of ${what} depends on values`, "Write it out.");
  return items as readonly Item[];
}
