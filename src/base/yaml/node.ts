import { put, type Json, type Path } from "../json.js";
import type { Position } from "../problem.js";
import { readPlainScalar } from "./scalars.js";

/** A parsed document that remembers where each part stands. Aliases and merge keys are already applied. */
export type YamlNode = YamlScalar | YamlList | YamlMap;

export interface YamlScalar {
  readonly kind: "scalar";
  readonly at: Position;
  /** Every character as typed. The reader decides the type, since only it knows the schema. */
  readonly text: string;
  readonly plain: boolean;
}

export interface YamlList {
  readonly kind: "list";
  readonly at: Position;
  readonly items: readonly YamlNode[];
  /** Set on a list that no file holds as it is: `$merge` or `$remove` made it, of items that may stand anywhere. */
  readonly isMerged?: true;
}

export interface YamlMap {
  readonly kind: "map";
  readonly at: Position;
  readonly entries: ReadonlyMap<string, YamlEntry>;
}

export interface YamlEntry {
  readonly key: YamlScalar;
  readonly value: YamlNode;
}

export function scalarValue({ text, plain }: YamlScalar): string | number | boolean | null {
  return plain ? readPlainScalar(text) : text;
}

export function isNull(node: YamlNode): boolean {
  return node.kind === "scalar" && scalarValue(node) === null;
}

/** A key as Kubernetes and Helm read it: an unquoted `yes` becomes "true". */
export function keyValue(key: YamlScalar): string {
  return String(scalarValue(key) ?? key.text);
}

/** The plain data that Kubernetes and Helm would read. */
export function toJson(node: YamlNode): Json {
  if (node.kind === "scalar") return scalarValue(node);
  if (node.kind === "list") return node.items.map(toJson);
  const map: Record<string, Json> = {};
  for (const { key, value } of node.entries.values()) put(map, keyValue(key), toJson(value));
  return map;
}

/** A map that no file holds, of entries that one does. */
export function mapNode(at: Position, entries: Iterable<readonly [string, YamlEntry]>): YamlMap {
  return { kind: "map", at, entries: new Map(entries) };
}

/** How far a path leads into a document. */
export interface Located {
  readonly node: YamlNode;
  /** A map entry's key, or a list item's start. */
  readonly at: Position;
  /** The steps that were found: the path's length when all of it is there. */
  readonly depth: number;
}

export function locate(root: YamlNode, path: Path): Located {
  let found: Located = { node: root, at: root.at, depth: 0 };
  for (const step of path) {
    const { node, depth } = found;
    const entry = node.kind === "map" ? node.entries.get(String(step)) : undefined;
    const child = node.kind === "list" && typeof step === "number" ? node.items[step] : entry?.value;
    if (child === undefined) break;
    found = { node: child, at: entry?.key.at ?? child.at, depth: depth + 1 };
  }
  return found;
}

export function nodeAt(root: YamlNode, path: Path): YamlNode | undefined {
  const { node, depth } = locate(root, path);
  return depth === path.length ? node : undefined;
}
