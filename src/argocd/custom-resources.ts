// Under server-side apply, Argo CD compares a custom resource by the schema that the cluster has, and without its defaults.
import { isList, isMap, mapChildren, own, valueAt, type Json, type JsonMap } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { listOf, mapOf, namesOf, typeDefinedBy } from "../kubernetes/fields.js";
import { isCrd, type Manifest } from "../kubernetes/manifest.js";
import type { App } from "../model/app.js";
import { isHook } from "./annotations.js";
import { isCustomResource } from "./kinds.js";

export interface CustomResource {
  readonly object: Manifest;
  /** Its CRD, if the app knows it. */
  readonly crd?: Manifest;
  /** Whether that CRD is among the app's objects. */
  readonly isShipped: boolean;
}

export function customResourcesOf({ objects, crds }: Pick<App, "objects" | "crds">): CustomResource[] {
  const custom = objects.filter(isCustomResource);
  if (custom.length === 0) return [];
  const shipped = objects.filter(isCrd);
  const known = [...crds.map(({ definition }) => definition), ...shipped];
  const byType = new Map(known.map((crd) => [typeDefinedBy(crd), crd]));
  return custom.map((object) => {
    const crd = byType.get(namesOf(object).type);
    return { object, crd, isShipped: crd !== undefined && shipped.includes(crd) };
  });
}

/** A list is compared whole, so a default that the server adds to an item would be a difference for ever. */
export function withListDefaults({ object, crd }: CustomResource): Manifest {
  return crd && !isHook(object) ? filledBy(crd)(object) : object;
}

/** Whether the server may add such a default. */
export function mayGetListDefaults(resource: CustomResource): boolean {
  const { object, crd } = resource;
  return crd ? withListDefaults(resource) !== object : !isHook(object) && hasListOfMaps(object);
}

const filledBy = byIdentity((crd: Manifest) =>
  byIdentity((object: Manifest) => {
    const version = listOf(valueAt(crd, ["spec", "versions"])).find(
      (one) => mapOf(one).name === object.apiVersion.split("/").at(-1),
    );
    return filled(object, mapOf(valueAt(version, ["schema", "openAPIV3Schema"])), false) as Manifest;
  }),
);

function filled(value: Json, schema: JsonMap, isInWhole: boolean): Json {
  if (isList(value)) {
    const isWhole = isInWhole || schema["x-kubernetes-list-type"] !== "map";
    return mapChildren(value, (item) => filled(item, mapOf(schema.items), isWhole));
  }
  if (!isMap(value)) return value;
  const isWhole = isInWhole || schema["x-kubernetes-map-type"] === "atomic";
  const properties = mapOf(schema.properties);
  const defaults = Object.entries(isWhole ? properties : {}).flatMap(([key, property]) => {
    const fallback = mapOf(property).default;
    return fallback === undefined || own(value, key) !== undefined ? [] : [[key, fallback] as const];
  });
  const complete = defaults.length > 0 ? { ...value, ...Object.fromEntries(defaults) } : value;
  return mapChildren(complete, (child, key) =>
    filled(child, mapOf(own(properties, String(key)) ?? schema.additionalProperties), isWhole),
  );
}

const hasListOfMaps = byIdentity((value: JsonMap): boolean =>
  Object.entries(value).some(
    ([key, child]) =>
      key !== "metadata" && (isList(child) ? child.some(isMap) : isMap(child) && hasListOfMaps(child)),
  ),
);
