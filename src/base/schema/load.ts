import { dirname, isAbsolute, join } from "node:path";
import { InputError } from "../errors.js";
import { PACKAGE } from "../folder.js";
import { isMap, mapChildren, valueAt, type Json, type JsonMap, type Path } from "../json.js";
import { entry } from "../memo.js";
import { packagePath } from "../package.js";
import { startOf } from "../problem.js";
import { suggest } from "../text.js";
import { locate } from "../yaml/node.js";
import { parseJson, readText } from "../yaml/read.js";
import { defaultsOf, mapSchema, typesOf, type Schema } from "./schema.js";

/** Documents that any schema may name in a `$ref`, and how their definitions are named in TypeScript. */
const LIBRARIES = new Map([
  ["fleetc", packagePath("schemas/values.schema.json")],
  ["kubernetes", packagePath("imports/kubernetes.json")],
]);

/** Keywords whose content is data or names, where `$ref` or `definitions` would be only a key. */
const DATA = new Set(["default", "examples", "enum", "const"]);
const NAMED = new Set(["properties", "patternProperties"]);

/**
 * Reads a schema and makes it stand alone: every `$ref` is inlined, with the keywords beside it on top,
 * and an object that lists its `properties` refuses other keys unless it says otherwise.
 * `path` is within `folder`. Only fleetc's own schemas have an absolute one.
 */
export function loadSchema(path: string, file = path, folder = PACKAGE): Schema {
  const documents = new Map<string, Json>();
  const read = (source: string) =>
    entry(documents, source, () => {
      const name = source === path ? file : folder.absolute(source);
      return parseJson(isAbsolute(source) ? readText(source, name) : folder.text(source, name), name);
    });
  const refuse = (where: Path, message: string, remedy: string) => {
    const root = folder.document(path, file);
    return InputError.of(root ? locate(root, where).at : startOf(file), message, remedy);
  };
  return inlined(path, read, refuse);
}

type RefuseAt = (where: Path, message: string, remedy: string) => InputError;

/** The same for a schema that is in no file. */
export function standAloneSchema(document: Json, refuse: RefuseAt): Schema {
  const documents = new Map([["", document]]);
  const read = (source: string) => entry(documents, source, () => parseJson(readText(source), source));
  return inlined("", read, refuse);
}

function inlined(path: string, read: (source: string) => Json, refuse: RefuseAt): Schema {
  function inline(schema: Json, source: string, where: Path, open: readonly string[]): Json {
    if (!isMap(schema))
      return mapChildren(schema, (item, step) => inline(item, source, [...where, step], open));
    const keywords = mapChildren(schema, (child, keyword) => {
      const inner = [...where, keyword];
      if (["$ref", "$schema", "$id", "definitions", "$defs"].includes(String(keyword))) return undefined;
      if (DATA.has(String(keyword))) return child;
      if (!NAMED.has(String(keyword))) return inline(child, source, inner, open);
      return mapChildren(child, (property, name) => inline(property, source, [...inner, name], open));
    });
    if (typeof schema.$ref !== "string" || !isMap(keywords)) return keywords;
    return { ...follow(schema.$ref, source, [...where, "$ref"], open), ...keywords };
  }

  function follow(reference: string, from: string, where: Path, open: readonly string[]): JsonMap {
    const [name = "", pointer = ""] = reference.split("#");
    const source = LIBRARIES.get(name) ?? (name === "" ? from : join(dirname(from), name));
    const steps = pointer.split("/").slice(1);
    const id = `${source}#${pointer}`;
    if (open.includes(id)) {
      throw refuse(where, `${reference} refers to itself`, 'Cut the loop with {"type": "object"}.');
    }
    const target = inline(valueAt(read(source), steps) ?? null, source, where, [...open, id]);
    const last = steps.at(-1) ?? "";
    if (!isMap(target)) {
      const siblings = Object.keys(valueAt(read(source), steps.slice(0, -1)) ?? {});
      throw refuse(where, `${reference} names no schema`, suggest(last, siblings));
    }
    return name === "kubernetes" ? { ...target, "x-type": `k8s.${last.replace(/.*\./, "")}` } : target;
  }

  const root = inline(read(path), path, [], []);
  if (!isMap(root)) throw refuse([], "a schema must be an object", 'Start with {"type": "object"}.');
  return mapSchema(root, (schema) => {
    const { items, properties } = schema;
    if (items && (items.default !== undefined || Object.keys(defaultsOf(items)).length > 0)) {
      const remedy = "values.yaml cannot express that. Remove it, and use ?? in the chart.";
      throw refuse([], "a default sits inside a list item", remedy);
    }
    const closed = properties && typesOf(schema).includes("object");
    return closed ? { ...schema, additionalProperties: schema.additionalProperties ?? false } : schema;
  });
}
