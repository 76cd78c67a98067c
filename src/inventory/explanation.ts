import type { Json } from "../base/json.js";
import type { Position } from "../base/problem.js";
import { printable } from "../base/text.js";
import type { Layer } from "../model/layer.js";

/** What one layer said of a key. */
export type Assignment = Partial<Position> & {
  readonly source: Layer["kind"];
  /** As written. Null removes the key. */
  readonly value: Json;
  /** The line of each item of a list that `$merge` or `$remove` made. */
  readonly items?: readonly Position[];
};

export interface Explanation {
  readonly key: string;
  /** Null when it was removed. */
  readonly value: Json;
  readonly setBy: Assignment;
  /** The latest first. */
  readonly overrides: readonly Assignment[];
}

export function showValue(value: Json): string {
  return value === null ? "(removed)" : printable(JSON.stringify(value));
}

export function describeOrigin({ source, file, line = 1, items = [] }: Assignment): string {
  const lines = items.map((at, index) => `, [${index}] ${at.file}:${at.line}`);
  if (file !== undefined) return printable(`${file}:${line}${lines.join("")}`);
  return source === "derived" ? "derived from the fleet" : source;
}
