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
}

/** What an anchor names, and how large and deep it is once its own aliases are expanded. */
interface Anchored {
  readonly node: YamlNode;
  readonly size: number;
  readonly height: number;
}

const STANDARD_TAG = /^(?:!|tag:yaml\.org,2002:(?:str|int|float|bool|null|map|seq))$/;

/** Turns the parser's tree into ours: applies aliases and merge keys, and finds duplicate keys. */
export function convertDocument(contents: ParsedNode | null, context: Context) {
  const { positionOf, limits, repeatedKeys } = context;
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
    if (source.tag !== undefined && !STANDARD_TAG.test(source.tag)) {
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
    const plain = tag === undefined ? type === "PLAIN" : tag !== "!" && !tag.endsWith(":str");
    return { kind: "scalar", at, text, plain };
  }

  function map(source: YAMLMap.Parsed, at: Position, depth: number): YamlMap {
    const entries = new Map<string, YamlEntry>();
    const inherited: YamlNode[] = [];
    for (const pair of source.items) {
      const key = convert(pair.key, at, depth);
      const value = convert(pair.value, key.at, depth);
      if (key.kind !== "scalar") {
        problems.push(error(key.at, "a key must be text", 'Quote a value that starts with "{{".'));
      } else if (key.plain && key.text === "<<") {
        for (const parent of value.kind === "list" ? value.items : [value]) inherited.push(parent);
      } else {
        const first = entries.get(key.text);
        if (first) {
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
        entries.set(key.text, { key, value });
      }
    }
    for (const parent of inherited) {
      if (parent.kind === "map") {
        for (const [name, entry] of parent.entries) if (!entries.has(name)) entries.set(name, entry);
      } else {
        problems.push(error(at, 'the merge key "<<" needs a map', "Point it at the anchor of a map."));
      }
    }
    return { kind: "map", at, entries };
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
