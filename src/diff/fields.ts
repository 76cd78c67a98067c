import { structuredPatch } from "diff";
import { formatPath, isEqual, isList, isMap, own, type Json, type JsonMap } from "../base/json.js";
import { compareKeys } from "../base/yaml/write.js";
import type { Change } from "./differences.js";
import { identify, type ItemSelector, type ListItem } from "./lists.js";

/** An item that has no name, and that only one side has. */
const ITEM: ItemSelector = { by: "item", is: "" };
/** An excerpt of a text. */
export const LINES: ItemSelector = { by: "lines", is: "" };

export type Step = string | number | ItemSelector;

export interface FieldChange extends Pick<Change, "action" | "before" | "after"> {
  readonly path: readonly Step[];
}

/** Whether a value must be compared whole, because a part of it could no longer be recognised as secret. */
export type IsOpaque = (value: Json | undefined, path: readonly Step[]) => boolean;

/**
 * Every difference between two values; none exactly when they are equal. Each is as small as it can be,
 * so that it is the same on clusters whose objects differ elsewhere.
 */
export function compareFields(old: Json, now: Json, isOpaque: IsOpaque = () => false): FieldChange[] {
  const changes: FieldChange[] = [];

  function compare(before: Json | undefined, after: Json | undefined, path: readonly Step[]): void {
    if (before === after) return;
    const found = changes.length;
    const [a, b] = [
      before === undefined ? emptied(after) : before,
      after === undefined ? emptied(before) : after,
    ];
    if (!isOpaque(before, path) && !isOpaque(after, path)) {
      if (isMap(a) && isMap(b)) maps(a, b, path);
      else if (isList(a) && isList(b)) lists(a, b, path);
      else if (typeof a === "string" && typeof b === "string") texts(a, b, path);
    }
    if (changes.length === found && !isEqual(before, after)) whole(before, after, path);
  }

  function whole(before: Json | undefined, after: Json | undefined, path: readonly Step[]): void {
    const action = before === undefined ? "added" : after === undefined ? "removed" : "changed";
    changes.push({ path, action, before, after });
  }

  function maps(before: JsonMap, after: JsonMap, path: readonly Step[]): void {
    for (const key of [...new Set([...Object.keys(before), ...Object.keys(after)])].sort(compareKeys))
      compare(own(before, key), own(after, key), [...path, key]);
  }

  function lists(before: readonly Json[], after: readonly Json[], path: readonly Step[]): void {
    if (isEqual(before, after)) return;
    const [olds, nows] = identify(before, after);
    const partners = match(olds, nows);
    const kept = new Set(partners.values());
    for (const { selector, value } of olds.filter((item) => !kept.has(item)))
      whole(value, undefined, [...path, selector ?? ITEM]);
    for (const item of nows) {
      const partner = partners.get(item);
      const step = item.selector ?? (partner ? item.index : ITEM);
      if (partner && item.selector?.by !== "flag") compare(partner.value, item.value, [...path, step]);
      else if (!isEqual(partner?.value, item.value)) whole(partner?.value, item.value, [...path, step]);
    }

    const [was, is] = [olds.filter((item) => kept.has(item)), nows.filter((item) => partners.has(item))];
    if (is.every((item, index) => partners.get(item) === was[index])) return;
    const label = ({ selector, value }: ListItem) => selector?.is ?? value;
    changes.push({ path, action: "reordered", before: was.map(label), after: is.map(label) });
  }

  function texts(before: string, after: string, path: readonly Step[]): void {
    const [a, b] = [embeddedJson(before), embeddedJson(after)];
    if (a && b) maps(a, b, path);
    else if (before.includes("\n") && after.includes("\n"))
      for (const [was, is] of excerpts(before, after)) whole(was, is, [...path, LINES]);
  }

  compare(old, now, []);
  return changes;
}

/** A map or list that one side lacks is compared with an empty one: other clusters may have had it already. */
function emptied(value: Json | undefined): Json | undefined {
  return isMap(value) ? {} : isList(value) ? [] : undefined;
}

/** The old item that each new one continues. Without a name, that is a leftover that looks like it. */
function match(olds: readonly ListItem[], nows: readonly ListItem[]): Map<ListItem, ListItem> {
  const unmatched = new Map(olds.map((item) => [item.key, item]));
  const partners = new Map<ListItem, ListItem>();
  const pair = (item: ListItem, partner: ListItem | undefined) => {
    if (partner && unmatched.delete(partner.key)) partners.set(item, partner);
  };
  for (const item of nows) pair(item, unmatched.get(item.key));
  for (const item of nows) {
    if (partners.has(item) || item.selector) continue;
    const alike = (old: ListItem) =>
      !old.selector && resembles(old.value, item.value, olds.length + nows.length);
    pair(item, [...unmatched.values()].find(alike));
  }
  return partners;
}

function resembles(a: Json, b: Json, items: number): boolean {
  if (typeof a === "string" && typeof b === "string") return a.includes("\n") && b.includes("\n");
  if (!isMap(a) || !isMap(b)) return false;
  const keys = Object.keys(a);
  const equal = keys.filter((key) => isEqual(a[key], own(b, key)));
  return items === 2 || 2 * equal.length >= keys.length;
}

/** The map that a string spells in JSON, as a policy or a bundled document does. */
export function embeddedJson(text: string): JsonMap | undefined {
  if (!/^\s*\{\s*"/.test(text)) return undefined;
  try {
    return JSON.parse(text) as JsonMap;
  } catch {
    return undefined;
  }
}

/** The parts in which two texts differ, with the lines around them. None when nearly everything does. */
function excerpts(before: string, after: string): [string, string][] {
  const patch = structuredPatch("", "", before, after, "", "", { context: 2, maxEditLength: 1000 });
  return (patch?.hunks ?? []).map(({ lines }) => {
    const side = (mark: string) =>
      lines
        .map((line, index) => {
          if (!line.startsWith(" ") && !line.startsWith(mark)) return "";
          return line.slice(1) + (lines[index + 1]?.startsWith("\\") ? "" : "\n");
        })
        .join("");
    return [side("-"), side("+")];
  });
}

/** `spec.containers[name=app].args[--port]` */
export function formatField(path: readonly Step[]): string {
  const text = path.map((step) => {
    if (typeof step !== "object") return formatPath(["_", step]).slice(1);
    if (step === ITEM) return "[]";
    if (step === LINES) return "[lines]";
    if (step.by === "flag") return `[${step.is}]`;
    return `[${step.by}=${/^[\w./:-]+$/.test(step.is) ? step.is : JSON.stringify(step.is)}]`;
  });
  return text.join("").replace(/^\./, "");
}
