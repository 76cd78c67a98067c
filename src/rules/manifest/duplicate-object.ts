import { isDeepStrictEqual } from "node:util";
import { hookEventsOf } from "../../argocd/annotations.js";
import { formatPosition } from "../../base/problem.js";
import { CRD } from "../../kubernetes/fields.js";
import type { Finding } from "../../model/finding.js";
import type { Subject } from "../objects.js";
import type { ManifestRule } from "../rule.js";

const NAME = ["metadata", "name"];

/** Equal for two subjects exactly when a server would store them as one object. */
export function storageKey({ type, namespace, name }: Subject): string {
  return `${type}/${namespace ?? ""}/${name}`;
}

/** Charts define an object once more as a hook, which exists only during that phase of a release. */
const hookOf = ({ object }: Subject) => hookEventsOf(object).join();

/** Whether a second definition is a mistake. Apps may each ship a CRD, under their own labels. */
export function clashes(first: Subject, second: Subject): boolean {
  if (first.name === "" || hookOf(first) !== hookOf(second)) return false;
  return first.type !== CRD || !isDeepStrictEqual(first.object.spec, second.object.spec);
}

/** Under `rendered` delivery, equal hooks for different events have been joined. Argo CD keeps one of any others. */
function isLostHook(first: Subject, second: Subject): boolean {
  const isOneApp = first.origin === second.origin && first.origin.delivery === "rendered";
  return isOneApp && hookOf(first) !== hookOf(second);
}

/** The fleet rule crd-conflict compares the CRDs of two apps. */
function isForCrdConflict(first: Subject, { type, origin }: Subject): boolean {
  return type === CRD && origin.isApp === true && origin.name !== first.origin.name;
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
      else if (!isForCrdConflict(first, subject) && (clashes(first, subject) || isLostHook(first, subject)))
        yield { subject, path: NAME, ...describeClash(first, subject) };
    }
  },
};

function describeClash(first: Subject, { object, origin, type }: Subject): Finding {
  const isOneApp = origin.isApp && origin === first.origin;
  const lastWins = isOneApp ? " If you suppress this rule, the last one is deployed." : "";
  const templates = isOneApp ? origin.templatesOf?.(object) : undefined;
  if (templates) {
    const remedy = `Set a value that turns one off or renames it.${lastWins}`;
    const times = templates.length === 2 ? "twice" : `${templates.length} times`;
    return {
      message: `${origin.name} renders it ${times}, in ${[...new Set(templates)].join(" and ")}`,
      remedy,
    };
  }
  const how = type === CRD ? "defined differently" : "already defined";
  const at = first.origin.locate(first.object, NAME);
  const remedy =
    at && `Remove this one or the one from ${formatPosition(at)}, or give one another name.${lastWins}`;
  return { message: `it is ${how} in ${first.origin.name}`, remedy };
}
