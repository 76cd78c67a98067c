// After an edit to one app, most objects of its region are as they were. What follows from such an object alone,
// as its findings and the id of its file do, is not worked out again.
import { cacheKey, type Cache } from "../base/cache.js";
import type { JsonMap } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { isCrd } from "./manifest.js";

const factsOf = byIdentity<JsonMap, Record<string, unknown>>(() => ({}));

/**
 * Remembers a step that reads nothing but an object, and gives plain data.
 * Call this at the top level of a file, with a name that no other step has.
 */
export function objectFact<Fact extends object>(name: string, step: (object: JsonMap) => Fact) {
  return (object: JsonMap) => (factsOf(object)[name] ??= step(object)) as Fact;
}

/** Takes what earlier runs found out about the objects of some apps. Returns the function that stores what this one adds. */
export function recallFacts(cache: Cache, apps: readonly (readonly JsonMap[])[]): () => void {
  // A CRD is slow to check, and outlasts most changes to its app.
  const groups = apps.flatMap((objects) => [
    objects.filter((object) => !isCrd(object)),
    ...objects.filter(isCrd).map((crd) => [crd]),
  ]);
  const keyed = new Map(groups.map((objects) => [cacheKey("facts", objects), objects]));
  const entries = [...keyed].map(([key, objects]) => {
    const stored = cache.get(key)?.toString() ?? "[]";
    const facts = JSON.parse(stored) as object[];
    for (const [index, object] of objects.entries()) Object.assign(factsOf(object), facts[index]);
    return { key, objects, stored };
  });
  return () => {
    for (const { key, objects, stored } of entries) {
      const text = JSON.stringify(objects.map(factsOf));
      if (text !== stored) cache.put(key, text);
    }
  };
}
