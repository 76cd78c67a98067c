import { shapeOf } from "../../base/schema/schema.js";
import { loopOver, typeOf } from "../analysis.js";
import { evaluateConstant } from "../evaluate.js";
import { schemaOf, TRUE, type Loop, type Part } from "../expression.js";
import { goEntries } from "../go-json.js";
import { HAS_KEY, INCLUDES, INCLUDES_NUMBER, JOIN } from "../operators/collections.js";
import { MERGE } from "../operators/documents.js";
import { hasPlainValues, isTraced } from "../session.js";
import { apply, lift, reference } from "../symbolic.js";
import { repeat } from "../trace/loops.js";
import { KIND, memberType, NEVER, NIL, union, withKinds, type ValueType } from "../value-type.js";
import type { Input, Plain, Ref, Scalar, Symbolic } from "../types.js";

type ListInput<Item> = Symbolic<readonly Item[] | undefined>;
type MapInput<Item> = Symbolic<Readonly<Record<string, Item>> | undefined>;
type Present<T> = Exclude<Plain<T>, undefined>;

/**
 * A list with one item for each of a list's items, or for each of a map's entries in the order of their keys.
 * @deprecated For `defineChart`. In `chart`, call `map`.
 */
export function each<Item, const Result>(
  list: ListInput<Item>,
  make: (item: Ref<Item>, index: Ref<number>) => Result,
): Ref<Present<Result>[] | undefined>;
/** @deprecated For `defineChart`. In `chart`, call `map`. */
export function each<Item, const Result>(
  map: MapInput<Item>,
  make: (value: Ref<Item>, key: Ref<string>) => Result,
): Ref<Present<Result>[] | undefined>;
/** @deprecated For `defineChart`. In `chart`, call `map`. */
export function each(collection: unknown, make: (item: never, key: never) => unknown): unknown {
  const parts = rounds(collection, (item, key) => lift(make(item, key)));
  return reference({ node: "list", nil: "skipped", parts });
}

/**
 * A map with one entry for each of a map's entries. An entry whose value is absent is left out.
 * @deprecated For `defineChart`. In `chart`, call `Object.fromEntries`.
 */
export function mapEntries<Item, const Result>(
  map: MapInput<Item>,
  make: (value: Ref<Item>, key: Ref<string>) => readonly [key: Input<string>, value: Result],
): Ref<Record<string, Present<Result>> | undefined> {
  const parts = rounds(map, (item, name) => {
    const [key, value] = make(item, name);
    return { node: "field", key: lift(key), value: lift(value) };
  });
  return reference({ node: "map", nil: "skipped", parts });
}

/** The parts that going through a list or map makes. */
function rounds(collection: unknown, make: (item: never, key: never) => Part): Part[] {
  const over = lift(collection);
  if (hasPlainValues() && !isTraced()) {
    const parts = goEntries(evaluateConstant(over)).map(([key, item]) =>
      make((item ?? undefined) as never, key as never),
    );
    return [{ node: "when", test: TRUE, parts }];
  }
  const { properties, additionalProperties } = shapeOf(schemaOf(over), "object") ?? {};
  const values = !properties && typeof additionalProperties === "object" ? additionalProperties : undefined;
  const bare = loopOver(over);
  const loop: Loop = { ...bare, item: { ...bare.item, schema: schemaOf(over)?.items ?? values } };
  let parts: Part[] = [];
  const body = () => (parts = [make(reference<never>(loop.item), reference<never>(loop.key))]);
  if (isTraced()) repeat(loop, body);
  else body();
  return [{ node: "each", loop, parts }];
}

/** Maps merged deeply, as layers of config are. Later ones win, and a list replaces a list. Keys come out sorted. */
export function merge<First extends object, Rest extends (object | undefined)[]>(
  first: First | undefined,
  ...rest: Rest
): MergedMaps<First, Rest> {
  const maps = [first, ...rest];
  const type = maps
    .map((map) => typeOf(lift(map)))
    .reduce(mergedType, { kinds: KIND.map, fields: {}, rest: NEVER });
  return apply(MERGE, maps, type) as MergedMaps<First, Rest>;
}

type MergedMaps<First, Rest> = Rest extends [infer Next, ...infer Later]
  ? MergedMaps<First & NonNullable<Next>, Later>
  : First;

/** Each key may come from either map. */
function mergedType(base: ValueType, layer: ValueType): ValueType {
  const both = sorted(union(base, withKinds(layer, layer.kinds & KIND.map)));
  const isCertain = (map: ValueType, key: string) =>
    map.kinds === KIND.map && !(memberType(map, key).kinds & NIL);
  const fields = Object.entries(both.fields ?? {}).map(([key, type]) => {
    const certain = isCertain(base, key) || isCertain(layer, key);
    return [key, certain ? withKinds(type, type.kinds & ~NIL) : type] as const;
  });
  return { ...both, fields: Object.fromEntries(fields) };
}

/** The type of a value whose maps have their keys in Helm's order. */
function sorted({ fields = {}, item, rest, ...type }: ValueType): ValueType {
  const inside = Object.entries(fields).map(([key, child]) => [key, sorted(child)] as const);
  return {
    ...type,
    built: false,
    fields: Object.fromEntries(inside),
    item: item && sorted(item),
    rest: rest && sorted(rest),
  };
}

/** @deprecated For `defineChart`. In `chart`, call the method. */
export function join(texts: Input<readonly string[] | undefined>, separator: string): Ref<string> {
  return apply(JOIN, [texts, separator]);
}

/** @deprecated For `defineChart`. In `chart`, call the method. */
export function includes(list: Input<readonly string[] | undefined>, item: Input<string>): Ref<boolean> {
  const mayBeNumber =
    typeof item === "number" || (typeof item === "object" && typeOf(lift(item)).kinds & KIND.number);
  return apply(mayBeNumber ? INCLUDES_NUMBER : INCLUDES, [list, item]);
}

/** @deprecated For `defineChart`. In `chart`, call `Object.hasOwn`. */
export function hasKey(
  map: Input<Readonly<Record<string, Scalar>> | undefined>,
  key: Input<string>,
): Ref<boolean> {
  return apply(HAS_KEY, [map, key]);
}
