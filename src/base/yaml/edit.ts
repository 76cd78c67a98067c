// Sets one value in a user's YAML file, and leaves every other byte as it is.
import { isUtf8 } from "node:buffer";
import { isDeepStrictEqual } from "node:util";
import { isAlias, isMap, isNode, isScalar, parseDocument, type Node, type Pair, type YAMLMap } from "yaml";
import { decodeText } from "../decode.js";
import { attempt } from "../errors.js";
import { withValue, type Json, type JsonMap } from "../json.js";
import { toJson } from "./node.js";
import { parseDocuments } from "./parse.js";
import { readPlainScalar } from "./scalars.js";

/** Undefined when no small edit sets that value alone, as when others share it through an anchor. */
export function withString(file: Buffer, path: readonly string[], value: string): Buffer | undefined {
  return withEdit(file, path, value);
}

/** The same for a map under a key that the file lacks. `lines` are the map in block style. */
export function withMap(file: Buffer, path: readonly string[], value: JsonMap, lines: readonly string[]) {
  return withEdit(file, path, value, lines);
}

function withEdit(file: Buffer, path: readonly string[], value: Json, block?: readonly string[]) {
  const { text, encode } = losslessText(file);
  const edit = editFor(text, path, value, block);
  if (edit === undefined) return undefined;
  const edited = encode(text.slice(0, edit.from) + edit.text + text.slice(edit.to));
  const [before, after] = [file, edited].map((bytes) =>
    attempt([], () => [...parseDocuments(decodeText(bytes, ""), "")].map(toJson)),
  );
  return before && isDeepStrictEqual(after, [withValue(before[0], path, value)]) ? edited : undefined;
}

/** A file's characters, with their line ends, and the way back to the same bytes. */
function losslessText(bytes: Buffer): { text: string; encode: (text: string) => Buffer } {
  const isBigEndian = bytes[0] === 0 || bytes[0] === 0xfe;
  const encoding = bytes.includes(0) ? "utf16le" : isUtf8(bytes) ? "utf8" : "latin1";
  const swapped = (some: Buffer) =>
    encoding === "utf16le" && isBigEndian ? Buffer.from(some).swap16() : some;
  const [, bom = "", text = ""] = /^(\ufeff?)(.*)$/s.exec(swapped(bytes).toString(encoding)) ?? [];
  return { text, encode: (edited) => swapped(Buffer.from(bom + edited, encoding)) };
}

interface Edit {
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

const rangeOf = (node: unknown): readonly [number, number, number] =>
  (isNode(node) ? node.range : undefined) ?? [0, 0, 0];
const insertion = (at: number, text: string): Edit => ({ from: at, to: at, text });

function editFor(
  original: string,
  path: readonly string[],
  value: Json,
  block?: readonly string[],
): Edit | undefined {
  // The parser takes no lone carriage return for a line's end.
  const text = original.replace(/\r(?!\n)/g, "\n");
  const newline = /\r\n|\r|\n/.exec(original)?.[0] ?? "\n";
  const plain = typeof value === "string" && readPlainScalar(value) === value ? value : JSON.stringify(value);
  const isJson = /^\s*\{\s*"/.test(text);
  const inFlow = ([key, ...rest]: readonly string[]): string => {
    if (key === undefined) return isJson ? JSON.stringify(value) : plain;
    return `${isJson ? JSON.stringify(key) : key}: ${rest.length > 0 ? `{${inFlow(rest)}}` : inFlow([])}`;
  };
  const columnOf = (offset: number) => offset - text.lastIndexOf("\n", offset - 1) - 1;
  const step = /^( +)[^\s#]/m.exec(text)?.[1]?.length ?? 2;

  /** New lines after the one in which `offset` stands. */
  function linesAfter(offset: number, column: number, keys: readonly string[]): Edit {
    const end = offset + text.slice(offset).search(/\r?\n|$/);
    const lines = keys.map((key, depth) => `${newline}${" ".repeat(column + depth * step)}${key}:`);
    const indent = " ".repeat(column + keys.length * step);
    const below = block?.map((line) => newline + (line && indent + line)).join("");
    return insertion(end, lines.join("") + (below ?? ` ${plain}`));
  }

  /** Where the last value within a node ends. Comments that follow may belong to what comes next. */
  function endOf(node: unknown): number {
    const last: unknown = isNode(node) && "items" in node && !node.flow ? node.items.at(-1) : undefined;
    if (last === undefined) return text.slice(0, rangeOf(node)[1]).replace(/\r?\n$/, "").length;
    return isNode(last) ? endOf(last) : Math.max(endOf((last as Pair).key), endOf((last as Pair).value));
  }

  function inMap(map: YAMLMap, keys: readonly string[]): Edit | undefined {
    const pair = map.items.find(({ key }) => isScalar(key) && key.value === keys[0]);
    if (pair) return inValue(pair, keys.slice(1), map.flow === true);
    const [first, last] = [map.items[0], map.items.at(-1)];
    if (first === undefined || last === undefined) return insertion(rangeOf(map)[0] + 1, inFlow(keys));
    if (map.flow) return insertion(Math.max(endOf(last.key), endOf(last.value)), `, ${inFlow(keys)}`);
    return linesAfter(endOf(map), columnOf(rangeOf(first.key)[0]), keys);
  }

  function inValue({ key, value: found }: Pair, keys: readonly string[], isFlow: boolean): Edit | undefined {
    if (!isNode(found)) return undefined;
    const node: Node = found;
    const [from, to] = [rangeOf(node)[0], Math.max(rangeOf(node)[0], endOf(node))];
    if (block && !isFlow && isMap(node) && node.items.length === 0 && keys.length > 0) {
      // `{}` gives way to lines, and a comment after it stays on its own.
      const below = linesAfter(to, columnOf(rangeOf(key)[0]) + step, keys);
      return {
        from: text.lastIndexOf(":", from) + 1,
        to: below.to,
        text: text.slice(to, below.to) + below.text,
      };
    }
    if (isMap(node) && keys.length > 0) return inMap(node, keys);
    if (isAlias(node) && keys.length > 0)
      return { from, to, text: `{<<: ${text.slice(from, to)}, ${inFlow(keys)}}` };
    if (from === to) {
      const colon = text.indexOf(":", rangeOf(key)[1]) + 1;
      if (keys.length > 0 && !isFlow) return linesAfter(colon, columnOf(rangeOf(key)[0]) + step, keys);
      return insertion(colon, keys.length > 0 ? ` {${inFlow(keys)}}` : ` ${plain}`);
    }
    if (keys.length > 0) return undefined;
    const quote = /^["']/.exec(text.slice(from))?.[0];
    return { from, to, text: quote && typeof value === "string" ? quote + value + quote : plain };
  }

  const { contents } = parseDocument(text, { schema: "failsafe" });
  if (block && contents === null) return linesAfter(text.trimEnd().length, 0, path);
  return isMap(contents) ? inMap(contents, path) : undefined;
}
