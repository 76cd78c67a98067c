// Lists of named items that differ between clusters become one list, and a `$merge` for each cluster.
import { isEqual, isList, isMap, type Json, type JsonMap } from "../base/json.js";
import { MERGE, nameOfItem } from "../config/lists.js";

interface SplitList<Key> {
  readonly shared: readonly Json[];
  /** For the clusters that need one. */
  readonly changes: Map<Key, Json>;
}

function namedItems(value: Json): JsonMap[] | undefined {
  const items = isList(value) ? value.filter(isMap) : [];
  const names = new Set(items.flatMap((item) => nameOfItem(item) ?? []));
  // A null within `$merge` would remove its key.
  return isList(value) && names.size === value.length && !JSON.stringify(value).includes(":null")
    ? items
    : undefined;
}

/**
 * An item's order can matter, and `$merge` appends. So what is shared is the start that all lists have in common, and of
 * each item there the keys on which they agree. `generalize` adds placeholders to one item's values on all clusters.
 */
export function splitList<Key>(
  values: ReadonlyMap<Key, Json>,
  generalize: (items: Map<Key, Json>) => Map<Key, Json>,
): SplitList<Key> | undefined {
  const lists = new Map([...values].map(([key, value]) => [key, namedItems(value) ?? []]));
  const [first = []] = lists.values();
  const differs = (index: number) =>
    [...lists.values()].some((list) => nameOfItem(list[index]) !== nameOfItem(first[index]));
  const length = first.some((_, index) => differs(index))
    ? first.findIndex((_, index) => differs(index))
    : first.length;

  const shared: Json[] = [];
  const merged = new Map([...lists.keys()].map((key): [Key, Json[]] => [key, []]));
  let whole = 0;
  for (let index = 0; index < length; index++) {
    const items = generalize(new Map([...lists].map(([key, list]) => [key, list[index] ?? {}])));
    const all = [...items.values()].filter(isMap);
    const isAgreed = (field: string) => all.every((item) => isEqual(item[field], all[0]?.[field]));
    const part = (item: Json, isShared: boolean) =>
      Object.fromEntries(
        Object.entries(isMap(item) ? item : {}).filter(
          ([field]) => field === "name" || isAgreed(field) === isShared,
        ),
      );
    shared.push(part(all[0] ?? {}, true));
    const differing = [...items].filter(([, item]) => Object.keys(part(item, false)).length > 1);
    for (const [key, item] of differing) merged.get(key)?.push(part(item, false));
    if (differing.length === 0) whole++;
  }
  if (whole < 2) return undefined;
  const changes = [...lists].flatMap(([key, list]) => {
    const items = [...(merged.get(key) ?? []), ...list.slice(length)];
    return items.length > 0 ? [[key, { [MERGE]: items }] as const] : [];
  });
  return { shared, changes: new Map(changes) };
}
