// Merging a patch into an object as `kubectl patch` does. A seeded test compares the two. It differs where kubectl loses
// data: a list merges by all of its keys, as on the API server, and a patch that would change nothing or drop a list throws.
import { isList, isMap, mapChildren, own, put, valueAt, type Json, type JsonMap } from "../base/json.js";
import { builtInKind, catalog } from "./catalog.js";
import { listOf, mapOf, textOf } from "./fields.js";
import { groupOf, type Manifest } from "./manifest.js";

/** The patch cannot be applied. The message says why. */
export class PatchError extends Error {}

/** `crds` give the keys of a custom resource's lists. Without its CRD, those lists are replaced. */
export function strategicMerge(object: Manifest, patch: JsonMap, crds: readonly Manifest[]): Json {
  return mergeMap(object, patch, schemaOf(object, crds));
}

function schemaOf({ apiVersion, kind }: Manifest, crds: readonly Manifest[]): JsonMap {
  const builtIn = builtInKind(apiVersion, kind);
  if (builtIn) return { $ref: builtIn.definition };
  const crd = crds.find(
    ({ spec }) =>
      valueAt(spec, ["group"]) === groupOf(apiVersion) && valueAt(spec, ["names", "kind"]) === kind,
  );
  const versions = listOf(valueAt(crd, ["spec", "versions"]));
  const version = versions.find((one) => valueAt(one, ["name"]) === apiVersion.split("/")[1]);
  return { ...mapOf(valueAt(version, ["schema", "openAPIV3Schema"])), [CUSTOM]: true };
}

/** Marks a part of a CRD's schema. kubectl cannot merge a custom resource, so its lists go by the server's keys. */
const CUSTOM = "x-custom";

function fieldSchema(schema: JsonMap, key: string): JsonMap {
  const name = textOf(schema.$ref)?.replace("#/definitions/", "");
  const { properties, additionalProperties } =
    name === undefined ? schema : mapOf(own(catalog().definitions, name));
  return below(schema, own(mapOf(properties), key) ?? additionalProperties);
}

const below = (parent: JsonMap, child: Json | undefined): JsonMap => ({
  ...mapOf(child),
  [CUSTOM]: parent[CUSTOM] ?? false,
});

const hasStrategy = (schema: JsonMap, name: string) =>
  textOf(schema["x-kubernetes-patch-strategy"])?.split(",").includes(name) ?? false;

const ORDER = "$setElementOrder/";
const DELETE_FROM = "$deleteFromPrimitiveList/";
const isDirective = (key: string) =>
  /^\$(?:patch$|retainKeys$|setElementOrder\/|deleteFromPrimitiveList\/)/.test(key);

function mergeMap(original: JsonMap, patch: JsonMap, schema: JsonMap): JsonMap {
  const { $patch: directive, $retainKeys: retained, ...fields } = patch;
  if (directive === "delete") return {};
  if (directive === "replace") return mapOf(asWritten(fields));
  if (directive !== undefined) throw unknownDirective(directive);

  const merged: Record<string, Json> = { ...original };
  if (retained !== undefined) {
    const unlisted = Object.keys(fields).find(
      (key) => fields[key] !== null && !isDirective(key) && !listOf(retained).includes(key),
    );
    if (!isList(retained) || unlisted !== undefined)
      throw new PatchError("$retainKeys must list every key that the patch sets beside it");
    for (const key of Object.keys(merged)) if (!retained.includes(key)) Reflect.deleteProperty(merged, key);
  }

  for (const key of new Set(
    Object.keys(fields).map((name) => (isDirective(name) ? name.replace(/^[^/]*\//, "") : name)),
  )) {
    const [before, change, inner] = [own(merged, key), own(fields, key), fieldSchema(schema, key)];
    let after = change === undefined ? before : mergeField(before, change, inner);
    const [order, removed] = [own(fields, ORDER + key), own(fields, DELETE_FROM + key)];
    if (isList(after) && order !== undefined)
      after = reordered(after, listOf(before), listOf(change), order, keysOf(inner));
    if (isList(after) && isList(removed)) after = after.filter((item) => !removed.includes(item));
    if (after === undefined) Reflect.deleteProperty(merged, key);
    else put(merged, key, after);
  }
  return merged;
}

/** Undefined when the patch removes the field. */
function mergeField(value: Json | undefined, patch: Json, schema: JsonMap): Json | undefined {
  if (patch === null) return undefined;
  if (isMap(patch) && isMap(value))
    return hasStrategy(schema, "replace") ? asWritten(patch) : mergeMap(value, patch, schema);
  if (isList(patch) && isList(value)) return mergeList(value, patch, schema);
  return asWritten(patch);
}

/** A part of the patch that meets nothing to merge with: without its nulls, its directives and what they delete. */
function asWritten(patch: Json): Json | undefined {
  if (isList(patch))
    return patch
      .flatMap((item) => (isReplaceMark(item) ? [] : [asWritten(item)]))
      .filter((item) => item !== undefined);
  if (!isMap(patch)) return patch;
  if (patch.$patch === "delete") return undefined;
  if ((patch.$patch ?? "replace") !== "replace") throw unknownDirective(patch.$patch);
  return mapChildren(patch, (child, key) =>
    child === null || isDirective(String(key)) ? undefined : asWritten(child),
  );
}

const unknownDirective = (directive: Json | undefined) =>
  new PatchError(`$patch must be delete or replace, not ${JSON.stringify(directive)}`);

const isReplaceMark = (item: Json) =>
  isMap(item) && item.$patch === "replace" && Object.keys(item).length === 1;

/** One of the fields by which a list's items are told apart. */
interface ListKey {
  readonly name: string;
  /** What the API server gives an item that lacks it. */
  readonly fallback?: Json;
}

function keysOf(schema: JsonMap): ListKey[] {
  const names = schema["x-kubernetes-list-map-keys"] ?? [schema["x-kubernetes-patch-merge-key"] ?? null];
  return listOf(names)
    .flatMap((name) => textOf(name) ?? [])
    .map((name) => ({
      name,
      // The schemas of built-in kinds state no defaults.
      fallback:
        valueAt(schema.items, ["properties", name, "default"]) ?? (name === "protocol" ? "TCP" : undefined),
    }));
}

/** Whether an item is the one that a patch's item names. That may leave out a later key which has no default. */
function isNamedBy(change: Json, item: Json, keys: readonly ListKey[]): boolean {
  if (keys.length === 0) return change === item;
  return keys.every(({ name, fallback }, index) => {
    const wanted = valueAt(change, [name]) ?? fallback;
    return (index > 0 && wanted === undefined) || wanted === (valueAt(item, [name]) ?? fallback);
  });
}

function mergeList(items: readonly Json[], patch: readonly Json[], schema: JsonMap): Json {
  const keys = keysOf(schema);
  const first = keys[0]?.name;
  const merges = schema[CUSTOM] ? first !== undefined : hasStrategy(schema, "merge");
  if (!merges || patch.some(isReplaceMark)) return asWritten(patch) ?? [];
  if (first === undefined) return inOrder([...new Set([...items, ...patch])], patch, items, keys);

  const describe = (change: Json) => `the ${first} ${JSON.stringify(valueAt(change, [first]))}`;
  for (const change of patch) {
    if (valueAt(change, [first]) === undefined)
      throw new PatchError(`an item of a list has no ${first}, by which that list merges`);
    const namesakes = items.filter((item) => isNamedBy(change, item, keys)).length;
    const directive = valueAt(change, ["$patch"]);
    if (directive === "delete" && namesakes === 0)
      throw new PatchError(`no item has ${describe(change)}, so none is deleted`);
    if (directive !== undefined && directive !== "delete" && directive !== "replace")
      throw unknownDirective(directive);
    if (directive === "replace" && !schema[CUSTOM])
      throw new PatchError(
        `$patch: replace beside ${describe(change)} would make kubectl drop the whole list; make it an item of its own, or delete the item and add it in a second patch`,
      );
  }

  const [deletions, changes] = [true, false].map((wanted) =>
    patch.filter((change) => (valueAt(change, ["$patch"]) === "delete") === wanted),
  ) as [Json[], Json[]];
  const kept = items.filter((item) => !deletions.some((change) => isNamedBy(change, item, keys)));
  const merged = [...kept];
  for (const change of changes) {
    const index = merged.findIndex((item) => isNamedBy(change, item, keys));
    if (index < 0) merged.push(asWritten(change) ?? {});
    else merged[index] = mergeMap(mapOf(merged[index]), mapOf(change), below(schema, schema.items));
  }
  return inOrder(merged, changes, kept, keys);
}

/** With `$setElementOrder`, which must name the patch's own items in the patch's order. */
function reordered(
  items: readonly Json[],
  original: readonly Json[],
  patch: readonly Json[],
  order: Json,
  keys: readonly ListKey[],
): Json[] {
  const named = patch.filter((change) => valueAt(change, ["$patch"]) === undefined);
  const places = named.map((change) => listOf(order).findIndex((one) => isNamedBy(one, change, keys)));
  const agrees =
    listOf(order).length === 0 || places.every((place, index) => place > (places[index - 1] ?? -1));
  if (!isList(order) || !agrees)
    throw new PatchError("$setElementOrder must list the patch's items, in their order");
  // kubectl merges in place, so new items take the room that deleted ones left at the original's end.
  const isIn = (list: readonly Json[], item: Json) => list.some((one) => isNamedBy(one, item, keys));
  const deletions = patch.filter((change) => valueAt(change, ["$patch"]) === "delete");
  const kept = original.filter((item) => !isIn(deletions, item));
  const added = named.filter((change) => !isIn(kept, change));
  return inOrder(items, order, [...kept, ...added].slice(0, original.length), keys);
}

/**
 * The items that `order` names keep that order, and the rest the original's. Of the next of each, one that the patch
 * does not name goes first only if it did so in the original. So a new item comes as early as it can.
 */
function inOrder(
  items: readonly Json[],
  order: readonly Json[],
  original: readonly Json[],
  keys: readonly ListKey[],
): Json[] {
  const placeIn = (list: readonly Json[], item: Json) => list.findIndex((one) => isNamedBy(one, item, keys));
  const sorted = (some: readonly Json[], list: readonly Json[]) =>
    some.toSorted((a, b) => placeIn(list, a) - placeIn(list, b));
  const named = sorted(
    items.filter((item) => placeIn(order, item) >= 0),
    order,
  );
  const rest = sorted(
    items.filter((item) => placeIn(order, item) < 0),
    original,
  );

  const result: Json[] = [];
  for (const item of named) {
    const goesFirst = (other: Json | undefined) =>
      other !== undefined &&
      placeIn(original, other) >= 0 &&
      placeIn(original, other) < placeIn(original, item);
    while (goesFirst(rest[0])) result.push(...rest.splice(0, 1));
    result.push(item);
  }
  return [...result, ...rest];
}
