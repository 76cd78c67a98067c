import { diffLines } from "diff";
import { isMap, withoutField, type Json } from "../../base/json.js";
import { HIDDEN } from "../../base/secrets.js";
import { count } from "../../base/text.js";
import { writeYaml } from "../../base/yaml/write.js";
import type { Change } from "../differences.js";

/** A line of a change, not yet made safe for any medium. */
export interface Line {
  readonly mark: "+" | "-" | "~" | " ";
  readonly depth: number;
  readonly text: string;
}

const LONGEST_INLINE = 60;
const LONGEST_LINE = 400;
const MOST_LINES = 24;
const MOST_CONTENT_LINES = 60;
const MARKS = { added: "+", removed: "-", changed: "~", reordered: "~" } as const;

/** A string stands bare, unless it could be taken for something else. */
function spell(value: Json): string {
  if (typeof value !== "string") return writeYaml(value).trimEnd();
  const unclear = /^$|^\s|[^\S\n]$|\u2192|^(?:true|false|null|[-\d.e]+|\[\]|\{\})$/.test(value);
  return unclear && !value.includes("\n") ? JSON.stringify(value) : value;
}

/** The field already names the flag. */
function withoutFlag(value: Json, field: string): Json {
  const [, flag] = /\[(-[\w.-]+)\]$/.exec(field) ?? [];
  if (flag === undefined) return value;
  if (Array.isArray(value)) return value.join(" ");
  return typeof value === "string" && value.startsWith(`${flag}=`)
    ? `=${value.slice(flag.length + 1)}`
    : value;
}

/** It names a list's item too. */
function withoutName(value: Json, field: string): Json {
  const hasMore = isMap(value) && Object.keys(value).length > 1;
  return hasMore && /\[name=[^\]]*\]$/.test(field) ? withoutField(value, ["name"]) : value;
}

function shorten(text: string, from = 0): string {
  if (text.length <= LONGEST_LINE) return text;
  const rest = text.length > from + LONGEST_LINE ? "…" : "";
  return `${from > 0 ? "…" : ""}${text.slice(from, from + LONGEST_LINE)}${rest}`;
}

/** How a format keeps to its room. */
export interface Cuts {
  readonly text: (text: string, from?: number) => string;
  /** How many it shows of something, given how many a glance takes in. */
  readonly most: (few: number) => number;
}

export const FOR_A_GLANCE: Cuts = { text: shorten, most: (few) => few };
export const UNCUT: Cuts = { text: (text) => text, most: () => Infinity };

/** One field's change: on one line when it is short. */
export function linesOf({ action, field, before, after }: Omit<Change, "target">, cuts: Cuts): Line[] {
  const head = (text: string): Line => ({ mark: MARKS[action], depth: 1, text: cuts.text(text) });
  const name = field || "content";
  if (before === undefined && after === undefined) return [head(name)];
  if (before === HIDDEN || after === HIDDEN) return [head(`${name}: ${HIDDEN}`)];

  const show = (value: Json | undefined) => {
    if (value === undefined) return undefined;
    const bare = withoutFlag(value, field);
    return bare !== value && typeof bare === "string"
      ? bare.replace(/^=(?=.)/, "")
      : spell(withoutName(value, field));
  };
  const [was, is] = [show(before), show(after)];
  const sides = [was, is].filter((side) => side !== undefined);
  const inline = sides.join(" → ");
  if (inline.length <= LONGEST_INLINE && !inline.includes("\n") && action !== "reordered")
    return [head(`${name}: ${inline}`)];

  const body = action === "reordered" ? orders(before, after, cuts) : difference(was ?? "", is ?? "", cuts);
  const title = action === "reordered" ? `${name}, in another order` : name;
  return [head(title), ...atMost(cuts.most(MOST_LINES), body)];
}

function atMost(most: number, lines: readonly Line[]): Line[] {
  const [depth, rest] = [lines[0]?.depth ?? 0, lines.length - most];
  return rest > 0
    ? [...lines.slice(0, most), { mark: " ", depth, text: `… and ${count(rest, "more line")}` }]
    : [...lines];
}

/** The content of an object that is added. */
export function contentLines(content: Json, cuts: Cuts): Line[] {
  const lines = spell(content).replace(/\n$/, "").split("\n");
  return atMost(
    cuts.most(MOST_CONTENT_LINES),
    lines.map((text) => ({ mark: "+", depth: 1, text: cuts.text(text) })),
  );
}

function orders(before: Json | undefined, after: Json | undefined, cuts: Cuts): Line[] {
  return difference(JSON.stringify(before), JSON.stringify(after), cuts);
}

function difference(before: string, after: string, cuts: Cuts): Line[] {
  // Of two long lines, the part that differs is the one to show.
  let common = 0;
  while (common < before.length && before[common] === after[common]) common++;
  const from = before.includes("\n") || after.includes("\n") ? 0 : Math.max(0, common - LONGEST_INLINE);
  const parts = diffLines(before, after, { maxEditLength: 1000 }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  return parts.flatMap(({ value, added, removed }) =>
    value
      .replace(/\n$/, "")
      .split("\n")
      .map((text): Line => ({
        mark: added ? "+" : removed ? "-" : " ",
        depth: 2,
        text: cuts.text(text, from),
      })),
  );
}

export function objectLine({ action, object }: Omit<Change, "target">, cuts: Cuts): Line {
  return { mark: MARKS[action], depth: 0, text: cuts.text(object) };
}
