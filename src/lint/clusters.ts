import { sep } from "node:path";
import { groupBy } from "../data/memo.js";
import { clashes, storageKey } from "../rules/manifest/duplicate-object.js";
import type { Subject } from "../rules/subject.js";

/**
 * Divides a tree of folders into what could each be one cluster. Folders that define the same object,
 * like those of two environments, must be alternatives. A tree without such folders stays whole.
 */
export function divideIntoClusters(subjects: readonly Subject[], depth = 0): (readonly Subject[])[] {
  const seen = new Map<string, Subject>();
  const hasAlternatives = subjects.some((subject) => {
    const first = seen.get(storageKey(subject));
    if (first === undefined) seen.set(storageKey(subject), subject);
    return first !== undefined && first.origin.folder !== subject.origin.folder && clashes(first, subject);
  });
  if (!hasAlternatives) return [subjects];
  const branches = groupBy(subjects, ({ origin }) => origin.folder?.split(sep)[depth]);
  return [...branches.values()].flatMap((branch) => divideIntoClusters(branch, depth + 1));
}
