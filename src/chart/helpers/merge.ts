import { typeOf } from "../analysis.js";
import { MERGE } from "../operators/documents.js";
import { apply } from "../symbolic.js";
import { liftOutput } from "../trace/lift.js";
import { KIND, memberType, NEVER, NIL, union, withKinds, type ValueType } from "../value-type.js";

/** Maps merged deeply, as layers of config are. Later ones win, and a list replaces a list. Keys come out sorted. */
export function merge<First extends object, Rest extends (object | undefined)[]>(
  first: First | undefined,
  ...rest: Rest
): MergedMaps<First, Rest> {
  const maps = [first, ...rest];
  const type = maps
    .map((map) => typeOf(liftOutput(map)))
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
