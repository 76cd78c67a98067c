// The storage that objects ask for.
import { isList, isMap, stringsIn, valueAt, type Json, type JsonMap } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { listOf, mapOf, namesOf, textOf } from "./fields.js";

export interface VolumeClaim {
  readonly name: string;
  /** Whether it starts with data: from a volume that exists, a snapshot or another claim. */
  readonly isFilled: boolean;
}

/** The claim that an object is, or those that a StatefulSet makes for its first pod. */
export function claimsOf(object: JsonMap): VolumeClaim[] {
  const { type, name } = namesOf(object);
  const claim = (called: string, { spec }: JsonMap): VolumeClaim => {
    const { volumeName, dataSource, dataSourceRef, selector } = mapOf(spec);
    return { name: called, isFilled: [volumeName, dataSource, dataSourceRef, selector].some(Boolean) };
  };
  if (type === "PersistentVolumeClaim") return [claim(name, object)];
  if (!type.startsWith("StatefulSet.apps")) return [];
  return listOf(valueAt(object, ["spec", "volumeClaimTemplates"])).map((template) =>
    claim(`${textOf(valueAt(template, ["metadata", "name"])) ?? ""}-${name}-0`, mapOf(template)),
  );
}

const STORAGE = /storage|volumeClaim|persisten|pvc|disk|volumeSize/i;
const TRANSIENT = /ephemeral|emptyDir|^(?:limits|hard)$/i;
const SIZE = /^\d+(?:\.\d+)?[MGTP]i?$/;

/**
 * Whether a custom resource asks its operator for storage. No schema says so, but operators agree on the words: a
 * field that speaks of storage holds a size or a class, and is not turned off.
 */
export function asksForStorage(spec: Json | undefined, isUnderStorage = false): boolean {
  if (isList(spec)) return spec.some((item) => asksForStorage(item, isUnderStorage));
  if (!isMap(spec) || spec.enabled === false || spec.type === "ephemeral") return false;
  return Object.entries(spec).some(([key, value]) => {
    if (TRANSIENT.test(key)) return false;
    const isStorage = isUnderStorage || STORAGE.test(key);
    if (typeof value === "number")
      return /^(?:allocatedStorage|storage[MG]b|diskSize\w*|volumeSize)$/i.test(key);
    if (typeof value !== "string") return asksForStorage(value, isStorage);
    return isStorage && (SIZE.test(value) || (/^storageClass(?:Name)?$/.test(key) && value !== ""));
  });
}

/** The claims that an object names for pods to mount. A custom resource may hold a pod anywhere. */
export const mountedClaims = byIdentity((object: JsonMap): readonly string[] => {
  if (namesOf(object).type.startsWith("CustomResourceDefinition.")) return [];
  return [...stringsIn(object.spec ?? null)].flatMap(({ text, path }) =>
    path.at(-1) === "claimName" ? [text] : [],
  );
});
