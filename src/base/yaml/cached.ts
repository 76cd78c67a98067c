// The parser that keeps positions takes most of a run in which one value changed, so its trees are cached.
import { Cache, cachedData } from "../cache.js";
import type { YamlEntry, YamlList, YamlMap, YamlNode } from "./node.js";
import { parseSingleDocument } from "./read.js";

/** A scalar, a list or a map, each after its line and column. A map's items are its keys and values in turn. */
type PackedNode =
  | readonly [line: number, column: number, kind: "plain" | "quoted", text: string]
  | readonly [line: number, column: number, kind: "list" | "map", items: readonly PackedNode[]];

export function parseCached(cache: Cache, text: string, file: string, asHelm = false): YamlNode | undefined {
  const packed = packedDocument(cache, { text, file, asHelm });
  if (packed === "too large") return parseSingleDocument(text, file, { asHelm });
  return packed ? unpack(packed, file) : undefined;
}

const packedDocument = cachedData(
  "document",
  ({ text, file, asHelm }: { text: string; file: string; asHelm: boolean }) => {
    const node = parseSingleDocument(text, file, { asHelm });
    if (node === undefined) return null;
    // Aliases share their nodes, which a copy would not.
    return sizeOf(node) > 4 * text.length + 100 ? ("too large" as const) : pack(node);
  },
);

const childrenOf = (node: YamlList | YamlMap): readonly YamlNode[] =>
  node.kind === "list" ? node.items : [...node.entries.values()].flatMap(({ key, value }) => [key, value]);

function sizeOf(node: YamlNode): number {
  return node.kind === "scalar"
    ? node.text.length
    : childrenOf(node).reduce((sum, child) => sum + sizeOf(child), 1);
}

function pack(node: YamlNode): PackedNode {
  const { line, column } = node.at;
  if (node.kind === "scalar") return [line, column, node.plain ? "plain" : "quoted", node.text];
  return [line, column, node.kind, childrenOf(node).map(pack)];
}

function unpack([line, column, kind, content]: PackedNode, file: string): YamlNode {
  const at = { file, line, column };
  if (typeof content === "string") return { kind: "scalar", at, text: content, plain: kind === "plain" };
  const items = content.map((item) => unpack(item, file));
  if (kind === "list") return { kind, at, items };
  const entries = new Map<string, YamlEntry>();
  for (let index = 0; index < items.length; index += 2) {
    const [key, value] = [items[index], items[index + 1]];
    if (key?.kind === "scalar" && value) entries.set(key.text, { key, value });
  }
  return { kind: "map", at, entries };
}
