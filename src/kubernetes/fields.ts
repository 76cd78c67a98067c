// Rules run on invalid objects too, so they read a field of the wrong type as an absent one.
import { isList, isMap, type Json, type JsonMap, type Path } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { groupOf } from "./manifest.js";

export const CRD = "CustomResourceDefinition.apiextensions.k8s.io";

const EMPTY: JsonMap = {};
const NONE: readonly Json[] = [];

export function mapOf(value: Json | undefined): JsonMap {
  return isMap(value) ? value : EMPTY;
}

export function listOf(value: Json | undefined): readonly Json[] {
  return isList(value) ? value : NONE;
}

export function textOf(value: Json | undefined): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** A map, and the way to it. */
export interface Item {
  readonly value: JsonMap;
  readonly path: Path;
}

/** The map under `key`, which is empty if there is none. */
export function itemUnder({ value, path }: Item, key: string): Item {
  return { value: mapOf(value[key]), path: [...path, key] };
}

/** The maps in the list under `key`. */
export function itemsOf({ value, path }: Item, key: string): Item[] {
  const items: Item[] = [];
  listOf(value[key]).forEach((item, index) => {
    if (isMap(item)) items.push({ value: item, path: [...path, key, index] });
  });
  return items;
}

export function specOf(object: JsonMap): Item {
  return { value: mapOf(object.spec), path: ["spec"] };
}

/** The kind with its group, as kubectl spells it: `Service`, `Deployment.apps`. */
export function typeName(group: string, kind: string): string {
  return group === "" ? kind : `${kind}.${group}`;
}

export function typeOf({ apiVersion, kind }: JsonMap): string {
  return typeName(groupOf(textOf(apiVersion) ?? ""), textOf(kind) ?? "");
}

/** The type of the objects that a CRD defines. */
export function typeDefinedBy(crd: JsonMap): string {
  const { group, names } = mapOf(crd.spec);
  return typeName(textOf(group) ?? "", textOf(mapOf(names).kind) ?? "");
}

export const namesOf = byIdentity((object: JsonMap) => {
  const { name, namespace } = mapOf(object.metadata);
  return {
    type: typeOf(object),
    name: textOf(name) ?? "",
    namespace: namespace === "" ? undefined : textOf(namespace),
  };
});
