import { formatPath, put, type Json, type Path } from "../base/json.js";
import { error, type Position, type Problem } from "../base/problem.js";
import { childOf, shapeOf, typesOf, type Schema } from "../base/schema/schema.js";
import { encryptedFileError, isEncrypted } from "../base/sops.js";
import { closest, suggest } from "../base/text.js";
import {
  isNull,
  keyValue,
  scalarValue,
  type YamlMap,
  type YamlNode,
  type YamlScalar,
} from "../base/yaml/node.js";
import { MERGE, REMOVE } from "./lists.js";
import { ANNOTATION, lateBound } from "./placeholders.js";
import { isVariable, VARIABLE, VARIABLES, wantsText } from "./variables.js";

export interface ReadOptions {
  /** Where the node stands in its file, for messages. */
  readonly prefix: Path;
  /** Whether any string may be `{fromCluster: …}`, and not only those that the schema marks. */
  readonly lateBound: boolean;
  /** Parts that are read elsewhere. */
  readonly skip?: (path: Path) => boolean;
}

/** A layer's data, and what was found on the way. */
export interface Reading {
  readonly data: Json;
  readonly problems: readonly Problem[];
  /** Paths that already have a problem, so that validation need not name it again: a misspelt key is also missing. */
  readonly reported: readonly string[];
}

/**
 * Turns one layer into data, with the schema as a guide. Where it wants a string, `012` stays "012"; where there
 * is no schema, a scalar is what Helm would make of it. Whether the data is valid is asked after the layers merge.
 */
export function readLayer(root: YamlNode, rootSchema: Schema | undefined, options: ReadOptions): Reading {
  if (options.prefix.length === 0 && isEncrypted(root))
    return { data: {}, problems: [encryptedFileError(root.at)], reported: [] };
  const problems: Problem[] = [];
  const reported: string[] = [];
  const nameOf = (path: Path) => formatPath([...options.prefix, ...path]);
  const addProblem = (at: Position, message: string, remedy: string) =>
    problems.push(error(at, message, remedy));

  function read(node: YamlNode, schema: Schema | undefined, path: Path): Json {
    if (node.kind === "scalar") return readScalar(node, schema, path);
    if (node.kind === "list")
      return node.items.map((item, index) =>
        read(item, childOf(schema, index) || undefined, [...path, index]),
      );
    if ([MERGE, REMOVE].some((key) => node.entries.get(key)?.value.kind === "list"))
      return readListChange(node, schema, path);
    const annotation = node.entries.get("fromCluster")?.value;
    const others = [...node.entries.keys()].filter((key) => key !== "fromCluster");
    const isLateBound = annotation && others.every((key) => closest(key, ["default"]));
    return isLateBound && !typesOf(schema).includes("object")
      ? readLateBound(node, annotation, schema, path)
      : readMap(node, schema, path);
  }

  function readListChange(node: YamlMap, schema: Schema | undefined, path: Path): Json {
    const change: Record<string, Json> = {};
    for (const [name, { key, value }] of node.entries) {
      if (value.kind !== "list" || (name !== MERGE && name !== REMOVE))
        addProblem(
          key.at,
          `${nameOf(path)} can have only the lists ${MERGE} and ${REMOVE}`,
          `Write ${MERGE}: […], or remove ${name}.`,
        );
      else put(change, name, read(value, name === MERGE ? schema : undefined, path));
    }
    return change;
  }

  function readMap(node: YamlMap, schema: Schema | undefined, path: Path): Json {
    const map: Record<string, Json> = {};
    for (const { key, value } of node.entries.values()) {
      const name = schema === undefined ? keyValue(key) : key.text;
      const inner = [...path, name];
      if (options.skip?.(inner)) continue;
      const child = childOf(schema, name);
      if (child === false) {
        const known = Object.keys(shapeOf(schema, "object")?.properties ?? {});
        addProblem(key.at, `${nameOf(inner)} is not a known key`, suggest(name, known));
        reported.push(formatPath([...path, closest(name, known) ?? name]));
      } else if (name.includes("${fleet.")) {
        addProblem(key.at, "${fleet.…} does not expand in a key", "Spell the key out.");
      } else {
        put(map, name, read(value, child, inner));
      }
    }
    return map;
  }

  function readScalar(node: YamlScalar, schema: Schema | undefined, path: Path): Json {
    const { text, plain, at } = node;
    const types = typesOf(schema);
    // A section whose lines are all commented out changes nothing. To remove it takes an explicit null.
    if (plain && text === "" && types.includes("object")) return types.includes("string") ? null : {};

    let value = scalarValue(node);
    if (wantsText(schema, value) || isIdInData(text, path)) value = text;

    if (typeof value === "number" && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) {
      addProblem(
        at,
        `${nameOf(path)} is a number that Helm cannot hold exactly: ${text}`,
        "Put it in quotes to keep it as text.",
      );
      return 0;
    }
    if (text.includes("${fleet.")) checkPlaceholders(node, path);
    return value;
  }

  /** No chart reads these sections, so nothing would stop an account's id from becoming an octal number. */
  function isIdInData(text: string, path: Path): boolean {
    return !options.lateBound && (isInVariables(path) || path[0] === "files") && /^0\d{5,}$/.test(text);
  }

  function checkPlaceholders({ text, at }: YamlScalar, path: Path): void {
    const refuse = (message: string, remedy: string) => {
      addProblem(at, message, remedy);
      reported.push(formatPath(path));
    };
    for (const [whole, name = ""] of text.matchAll(VARIABLE))
      if (!isVariable(name)) refuse(`${whole} is not a known variable`, suggestVariable(name));
    const [unclosed] = /\$\{fleet\.[\w.-]*/.exec(text.replace(VARIABLE, "")) ?? [];
    if (unclosed !== undefined) refuse(`${unclosed} is not closed`, `Write ${unclosed}}.`);
  }

  function readLateBound(map: YamlMap, node: YamlNode, schema: Schema | undefined, path: Path): Json {
    const types = typesOf(schema);
    const section = childOf(rootSchema, path[0] ?? "") || undefined;
    const allowed =
      options.lateBound || schema?.["x-late-bound"] || section?.["x-late-bound"] || isInVariables(path);
    const fallback = map.entries.get("default")?.value;
    const slip = [...map.entries.values()].find(({ key }) => !["fromCluster", "default"].includes(key.text));
    if (!allowed || (types.length > 0 && !types.includes("string"))) {
      const remedy =
        "fromCluster stands only for a string in values or vars, a cloud id, git.repo or git.revision. Write the value itself.";
      addProblem(node.at, `${nameOf(path)} cannot come from the cluster`, remedy);
    } else if (node.kind !== "scalar" || !ANNOTATION.test(node.text)) {
      addProblem(
        node.at,
        "fromCluster needs the name of an annotation",
        "Write it as {fromCluster: aws_account_id}.",
      );
    } else if (slip) {
      addProblem(slip.key.at, `${slip.key.text} does not go with fromCluster`, 'Did you mean "default"?');
    } else if (fallback && (fallback.kind !== "scalar" || isNull(fallback))) {
      addProblem(
        fallback.at,
        "the default of fromCluster must be text",
        'For a blank one, write default: "".',
      );
    } else {
      if (fallback) readScalar(fallback, { type: "string" }, path);
      return lateBound(node.text, fallback?.text);
    }
    reported.push(formatPath(path));
    return "";
  }

  return { data: read(root, rootSchema, []), problems, reported };
}

function isInVariables([section, , key]: Path): boolean {
  return section === "vars" || ((section === "apps" || section === "presets") && key === "vars");
}

function suggestVariable(name: string): string {
  const [, below] = name.split(/\.(.*)/);
  const known = VARIABLES.map((variable) => `fleet.${variable.replace(/<.*>/, (any) => below || any)}`);
  return suggest(`fleet.${name}`, known);
}
