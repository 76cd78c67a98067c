// Sets values in a user's YAML file, and leaves every other byte as it is.
import { isUtf8 } from "node:buffer";
import { isDeepStrictEqual } from "node:util";
import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseDocument,
  visit,
  type Node,
  type Pair,
  type YAMLMap,
} from "yaml";
import { decodeText } from "../decode.js";
import { attempt } from "../errors.js";
import { valueAt, withValue, type Json, type JsonMap, type Path } from "../json.js";
import { toJson } from "./node.js";
import { parseDocuments, type ParseOptions } from "./parse.js";
import { readPlainScalar } from "./scalars.js";

export interface ValueEdit {
  readonly path: Path;
  readonly value: Json;
  /** For a map under a key that the file lacks: its lines in block style. */
  readonly block?: readonly string[];
}

export interface Edited<Item> {
  readonly content: Buffer;
  /** The assignments that no small edit can make alone, as when other keys share the value through an anchor. */
  readonly refused: readonly Item[];
}

/** Adds one map, whose `lines` are in block style. Undefined when no small edit can. */
export function withMap(
  file: Buffer,
  path: Path,
  value: JsonMap,
  lines: readonly string[],
): Buffer | undefined {
  const { content, refused } = withValues(file, [{ path, value, block: lines }]);
  return refused.length === 0 ? content : undefined;
}

/** The file is parsed three times, however many assignments there are. */
export function withValues<Item extends ValueEdit>(
  file: Buffer,
  assignments: readonly Item[],
  options?: ParseOptions,
): Edited<Item> {
  const read = (bytes: Buffer) =>
    attempt([], () => [...parseDocuments(decodeText(bytes, ""), "", options)].map(toJson));
  const { text, encode } = losslessText(file);
  const documents = read(file);
  if (documents === undefined) return { content: file, refused: assignments };
  const [before = null] = documents;
  const editFor = editorOf(text, before);
  const planned = assignments.map((item) => ({ item, edit: editFor(item) }));
  const refused = planned.filter(({ edit }) => !edit).map(({ item }) => item);
  const possible = planned.filter(({ edit }) => edit).map(({ item }) => item);

  const content = encode(
    applyEdits(
      text,
      planned.flatMap(({ edit }) => edit ?? []),
    ),
  );
  const expected = possible.reduce<Json>((data, { path, value }) => withValue(data, path, value), before);
  if (isDeepStrictEqual(read(content), [expected])) return { content, refused };
  if (possible.length <= 1) return { content: file, refused: assignments };
  // An edit has a side effect, or two of them meet. Halving finds them.
  const middle = Math.floor(possible.length / 2);
  const first = withValues(file, possible.slice(0, middle), options);
  const second = withValues(first.content, possible.slice(middle), options);
  return { content: second.content, refused: [...refused, ...first.refused, ...second.refused] };
}

function applyEdits(text: string, edits: readonly Edit[]): string {
  const sorted = [...edits].sort((a, b) => a.from - b.from);
  const parts = sorted.map((edit, index) => text.slice(sorted[index - 1]?.to ?? 0, edit.from) + edit.text);
  return parts.join("") + text.slice(sorted.at(-1)?.to ?? 0);
}

/** A file's characters, with their line ends, and the way back to the same bytes. */
function losslessText(bytes: Buffer): { text: string; encode: (text: string) => Buffer } {
  const isBigEndian = bytes[0] === 0xfe;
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

function plainOrQuoted(text: string): string {
  return /^\w(?:[\w./+-]|:\w)*$/.test(text) && readPlainScalar(text) === text ? text : JSON.stringify(text);
}

/** A file, parsed once for all of its edits. */
interface Parsed {
  readonly text: string;
  readonly newline: string;
  /** The width of one level of indentation. */
  readonly step: number;
  readonly data: Json;
  /** The anchors that an alias uses. */
  readonly shared: ReadonlySet<string>;
}

function editorOf(original: string, data: Json): (assignment: ValueEdit) => Edit | undefined {
  // The parser takes no lone carriage return for a line's end.
  const text = original.replace(/\r(?!\n)/g, "\n");
  const newline = /\r\n|\r|\n/.exec(original)?.[0] ?? "\n";
  const step = /^( +)[^\s#]/m.exec(text)?.[1]?.length ?? 2;
  const { contents } = parseDocument(text, { schema: "failsafe", uniqueKeys: false });
  const shared = new Set<string>();
  visit(contents, { Alias: (_, { source }) => void shared.add(source) });
  const parsed = { text, newline, step, data, shared };
  return (assignment) => editIn(contents, parsed, assignment);
}

function editIn(root: Node | null, parsed: Parsed, { path, value, block }: ValueEdit): Edit | undefined {
  const { text, newline, step, data, shared } = parsed;
  const plain = typeof value === "string" ? plainOrQuoted(value) : JSON.stringify(value);
  const isJson = /^\s*\{\s*"/.test(text);
  const spell = (word: string | number) => (isJson ? JSON.stringify(word) : plainOrQuoted(String(word)));
  const inFlow = ([key, ...rest]: Path): string => {
    if (key === undefined) return isJson ? JSON.stringify(value) : plain;
    return `${spell(key)}: ${rest.length > 0 ? `{${inFlow(rest)}}` : inFlow([])}`;
  };
  const columnOf = (offset: number) => offset - text.lastIndexOf("\n", offset - 1) - 1;
  const isShared = ({ anchor }: Node) => anchor !== undefined && shared.has(anchor);

  /** Whether a new key would hide other values that a merge key brings. */
  function hidesMerged(keys: Path): boolean {
    const [merged, rest] = [valueAt(data, path.slice(0, path.length - keys.length + 1)), keys.slice(1)];
    return !isDeepStrictEqual(withValue(merged, rest, value), withValue(undefined, rest, value));
  }

  /** New lines after the one in which `offset` stands. */
  function linesAfter(offset: number, column: number, keys: Path): Edit {
    const end = offset + text.slice(offset).search(/\r?\n|$/);
    const lines = keys.map((key, depth) => `${newline}${" ".repeat(column + depth * step)}${spell(key)}:`);
    const indent = " ".repeat(column + keys.length * step);
    const below = block?.map((line) => newline + (line && indent + line)).join("");
    return insertion(end, lines.join("") + (below ?? ` ${plain}`));
  }

  /** Where the last value within a node ends. Comments that follow may belong to what comes next. */
  function endOf(node: unknown): number {
    const last: unknown = isNode(node) && "items" in node && !node.flow ? node.items.at(-1) : undefined;
    const end = rangeOf(node)[1];
    if (last === undefined)
      return end - (/\r?\n$/.exec(text.slice(Math.max(0, end - 2), end))?.[0].length ?? 0);
    return isNode(last) ? endOf(last) : Math.max(endOf((last as Pair).key), endOf((last as Pair).value));
  }

  function inMap(map: YAMLMap, keys: Path): Edit | undefined {
    const pair = map.items.find(({ key }) => isScalar(key) && key.value === keys[0]);
    if (pair) return inValue(pair, keys.slice(1), map.flow === true);
    if (hidesMerged(keys)) return undefined;
    const [first, last] = [map.items[0], map.items.at(-1)];
    if (first === undefined || last === undefined) return insertion(rangeOf(map)[0] + 1, inFlow(keys));
    if (map.flow) return insertion(Math.max(endOf(last.key), endOf(last.value)), `, ${inFlow(keys)}`);
    return linesAfter(endOf(map), columnOf(rangeOf(first.key)[0]), keys);
  }

  function inValue(
    { key, value: found }: Pick<Pair, "key" | "value">,
    keys: Path,
    isFlow: boolean,
  ): Edit | undefined {
    if (!isNode(found) || isShared(found)) return undefined;
    const node: Node = found;
    const [from, to] = [rangeOf(node)[0], Math.max(rangeOf(node)[0], endOf(node))];
    if (block && !isFlow && isMap(node) && node.items.length === 0 && keys.length > 0) {
      // Lines replace `{}`, and a comment after it stays on its own line.
      const below = linesAfter(to, columnOf(rangeOf(key)[0]) + step, keys);
      return {
        from: text.lastIndexOf(":", from) + 1,
        to: below.to,
        text: text.slice(to, below.to) + below.text,
      };
    }
    if (isMap(node) && keys.length > 0) return inMap(node, keys);
    if (isSeq(node) && typeof keys[0] === "number")
      return inValue({ key, value: node.items[keys[0]] }, keys.slice(1), node.flow === true);
    if (isAlias(node) && keys.length > 0)
      return hidesMerged(keys)
        ? undefined
        : { from, to, text: `{<<: ${text.slice(from, to)}, ${inFlow(keys)}}` };
    if (from === to) {
      const colon = text.indexOf(":", rangeOf(key)[1]) + 1;
      if (keys.length > 0 && !isFlow) return linesAfter(colon, columnOf(rangeOf(key)[0]) + step, keys);
      return insertion(colon, keys.length > 0 ? ` {${inFlow(keys)}}` : ` ${plain}`);
    }
    if (keys.length > 0) return undefined;
    const quote = /^["']/.exec(text.slice(from))?.[0];
    const keepsQuotes = quote !== undefined && typeof value === "string" && !/["'\\\p{Cc}]/u.test(value);
    return { from, to, text: keepsQuotes ? quote + value + quote : plain };
  }

  if (block && root === null) return linesAfter(text.trimEnd().length, 0, path);
  return isMap(root) ? inMap(root, path) : undefined;
}
