import { isDeepStrictEqual } from "node:util";
import { isAlias, isMap, isScalar, type Alias, type ParsedNode, type Scalar, type YAMLMap } from "yaml";
import { UNDECODABLE } from "../decode.js";
import { InputError } from "../errors.js";
import { error, type Position, type Problem } from "../problem.js";
import { CHARACTERS_PER_VALUE, type Limits } from "./limits.js";
import { toJson, type YamlEntry, type YamlMap, type YamlNode, type YamlScalar } from "./node.js";

interface Context {
  readonly positionOf: (offset: number) => Position;
  readonly limits: Limits;
  readonly repeatedKeys: Problem[] | undefined;
  readonly asHelm: boolean;
}

/** What an anchor names, and how large and deep it is once its own aliases are expanded. */
interface Anchored {
  readonly node: YamlNode;
  readonly size: number;
  readonly height: number;
}

const STANDARD_TAG = /^(?:!|tag:yaml\.org,2002:(?:str|int|float|bool|null|map|seq|merge|binary|timestamp))$/;
/** Any other tag leaves a scalar as text. */
const TYPING_TAG = /^tag:yaml\.org,2002:(?:int|float|bool|null)$/;
const MERGE_TAG = "tag:yaml.org,2002:merge";
const BINARY_TAG = "tag:yaml.org,2002:binary";

/** Turns the parser's tree into ours: applies aliases and merge keys, and finds duplicate keys. */
export function convertDocument(contents: ParsedNode | null, context: Context) {
  const { positionOf, limits, repeatedKeys, asHelm } = context;
  const problems: Problem[] = [];
  const anchors = new Map<string, Anchored>();
  let size = 0;
  let aliased = 0;
  let deepest = 0;

  const empty = (at: Position): YamlScalar => ({ kind: "scalar", at, text: "", plain: true });

  function convert(source: ParsedNode | null, near: Position, depth: number): YamlNode {
    if (source === null) return empty(near);
    const at = positionOf(source.range[0]);
    if (isAlias(source)) return expand(source, at, depth);
    if (!asHelm && source.tag !== undefined && !STANDARD_TAG.test(source.tag)) {
      problems.push(
        error(at, `the tag ${source.tag} is not supported`, 'Quote a value that starts with "!".'),
      );
    }

    const before = { size, deepest };
    size++;
    deepest = depth;
    let node: YamlNode;
    if (isScalar(source)) node = scalar(source, at);
    else if (isMap(source)) node = map(source, at, depth + 1);
    else node = { kind: "list", at, items: source.items.map((item) => convert(item, at, depth + 1)) };
    if (source.anchor)
      anchors.set(source.anchor, { node, size: size - before.size, height: deepest - depth });
    deepest = Math.max(deepest, before.deepest);
    return node;
  }

  function scalar(source: Scalar.Parsed, at: Position): YamlScalar {
    const { source: text, tag, type } = source;
    size += Math.floor(text.length / CHARACTERS_PER_VALUE);
    if (text.includes(UNDECODABLE))
      problems.push(error(at, "this text is not UTF-8", "Save the file as UTF-8."));
    if (tag === BINARY_TAG)
      return { kind: "scalar", at, text: Buffer.from(text, "base64").toString(), plain: false };
    const isMergeKey = tag === MERGE_TAG && text === "<<";
    const plain = tag === undefined ? type === "PLAIN" : isMergeKey || TYPING_TAG.test(tag);
    return { kind: "scalar", at, text, plain };
  }

  function map(source: YAMLMap.Parsed, at: Position, depth: number): YamlMap {
    const entries = new Map<string, YamlEntry>();
    const written = new Map<string, YamlEntry>();
    for (const pair of source.items) {
      const key = convert(pair.key, at, depth);
      const value = convert(pair.value, key.at, depth);
      if (key.kind !== "scalar") {
        problems.push(error(key.at, "a key must be text", 'Quote a value that starts with "{{".'));
      } else if (key.plain && key.text === "<<") {
        for (const [name, entry] of inheritedFrom(value, at)) {
          // YAML lets a map's own key win. Helm and Kubernetes let a merge replace what stands above it.
          if (!asHelm && entries.has(name)) continue;
          if (repeatedKeys)
            noteRepeat(written.get(name), { key: { ...key, text: name }, value: entry.value });
          entries.set(name, entry);
        }
      } else {
        noteRepeat(written.get(key.text), { key, value });
        written.set(key.text, { key, value });
        entries.set(key.text, { key, value });
      }
    }
    return { kind: "map", at, entries };
  }

  /** Of several maps, the first that has a key gives it. */
  function inheritedFrom(value: YamlNode, at: Position): Map<string, YamlEntry> {
    const inherited = new Map<string, YamlEntry>();
    for (const parent of value.kind === "list" ? value.items : [value]) {
      if (parent.kind === "map") {
        for (const [name, entry] of parent.entries) if (!inherited.has(name)) inherited.set(name, entry);
      } else {
        problems.push(error(at, 'the merge key "<<" needs a map', "Point it at the anchor of a map."));
      }
    }
    return inherited;
  }

  function noteRepeat(first: YamlEntry | undefined, { key, value }: YamlEntry): void {
    if (first === undefined) return;
    const remedy = `Merge it with the one on line ${first.key.at.line}, or remove one of them.`;
    const message = `duplicate key "${key.text}"`;
    if (repeatedKeys === undefined) problems.push(error(key.at, message, remedy));
    else if (!isDeepStrictEqual(toJson(first.value), toJson(value)))
      repeatedKeys.push({
        severity: "warning",
        at: key.at,
        message: `${message}: the last value counts`,
        remedy,
      });
  }

  function expand(alias: Alias.Parsed, at: Position, depth: number): YamlNode {
    const target = anchors.get(alias.source);
    if (target === undefined) {
      const remedy = `Define &${alias.source} above it and outside it, or quote a value that starts with "*".`;
      throw InputError.of(at, `the alias *${alias.source} names no finished anchor`, remedy);
    }
    size += target.size;
    aliased += target.size;
    deepest = Math.max(deepest, depth + target.height);
    if (aliased > limits.aliasedValues) {
      const message = `aliases expand past the limit of ${limits.aliasedValues} values`;
      throw InputError.of(at, message, "Use fewer aliases inside anchors.");
    }
    if (deepest > limits.depth) {
      throw InputError.of(
        at,
        `aliases nest deeper than the limit of ${limits.depth} levels`,
        "Flatten them.",
      );
    }
    return target.node;
  }

  return { root: convert(contents, positionOf(0), 0), problems };
}
