import { isDeepStrictEqual } from "node:util";
import { CRD } from "../objects/fields.js";
import type { ManifestRule } from "../rule.js";
import type { Subject } from "../subject.js";

/** Equal for two subjects exactly when a server would store them as one object. */
export function storageKey({ type, namespace, name }: Subject): string {
  return `${type}/${namespace ?? ""}/${name}`;
}

/** Whether a second definition is a mistake. Apps may each ship a CRD, under their own labels. */
export function clashes(first: Subject, second: Subject): boolean {
  if (first.name === "") return false;
  return first.type !== CRD || !isDeepStrictEqual(first.object.spec, second.object.spec);
}

export const duplicateObject: ManifestRule = {
  id: "duplicate-object",
  severity: "error",
  summary: "One object is defined twice on one cluster. Identical CRDs may repeat.",
  reason:
    "Whichever is applied last wins, and two Argo CD Applications that share an object keep undoing each other.",
  remedy: "Remove one of them, or give it another name or namespace.",

  *checkCluster({ subjects }) {
    const seen = new Map<string, Subject>();
    for (const subject of subjects) {
      const key = storageKey(subject);
      const first = seen.get(key);
      if (first === undefined) seen.set(key, subject);
      else if (clashes(first, subject)) {
        const how = subject.type === CRD ? "defined differently" : "already defined";
        yield { subject, path: ["metadata", "name"], message: `it is ${how} in ${first.origin.name}` };
      }
    }
  },
};
