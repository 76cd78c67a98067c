// The start of a port: a Helm chart's values, their comments and its metadata, as the text of a chart.ts.
import { posix } from "node:path";
import valid from "semver/functions/valid.js";
import { decodeText } from "../base/decode.js";
import { isList, isMap, type Json, type JsonMap } from "../base/json.js";
import { isNull, keyValue, toJson, type YamlEntry, type YamlNode } from "../base/yaml/node.js";
import { parseJson, parseSingleDocument } from "../base/yaml/read.js";
import { OPTIONAL_METADATA } from "../chart/definition.js";
import { merge } from "../config/merge.js";
import type { ChartFiles } from "../helm/archive.js";
import { dependenciesOf, scalarText } from "../helm/chart.js";
import {
  code,
  described,
  fieldsBlock,
  inlinedSchema,
  isRequired,
  keyCode,
  mapAt,
  objectCode,
  typesIn,
  zodCode,
} from "./zod-code.js";

/** The schemas of keys that mean the same in nearly every chart, each with the form of default that it fits. */
const USUAL_KEYS: readonly (readonly [RegExp, "map" | "list", string])[] = [
  [/^resources$/, "map", "f.schema.resources"],
  [/^affinity$/, "map", "f.schema.affinity"],
  [/^nodeSelector$/, "map", "f.schema.nodeSelector"],
  [/(^a|A)nnotations$|(^l|L)abels$/, "map", "f.schema.stringMap"],
  [/^tolerations$/, "list", "f.schema.tolerations"],
];

function usualForm(key: string, value: Json): string | undefined {
  const isEmpty = typeof value === "object" && Object.keys(value ?? {}).length === 0;
  const kind = isMap(value) ? "map" : "list";
  return isEmpty ? USUAL_KEYS.find(([pattern, fits]) => pattern.test(key) && fits === kind)?.[2] : undefined;
}

function typeCode(value: Json): string {
  if (isMap(value)) return "z.record(z.string(), z.any())";
  if (isList(value))
    return value.length > 0 && value.every((item) => typeof item === "string")
      ? "z.array(z.string())"
      : "z.array(z.any())";
  if (typeof value === "number") return Number.isInteger(value) ? "z.int()" : "z.number()";
  return typeof value === "string" ? "z.string()" : "z.boolean()";
}

/** The comment right above a key and at its indent, or else the one behind its value. */
function commentOn({ key, value }: YamlEntry, lines: readonly string[]): string {
  const marker = new RegExp(`^ {${key.at.column - 1}}#+ ?(?:-- |@param \\S+ )?`);
  const above: string[] = [];
  for (let index = key.at.line - 2; marker.test(lines[index] ?? ""); index--)
    above.unshift((lines[index] ?? "").replace(marker, "").replace(/(\s+#+)?\s*$/, ""));
  const isSimple = value.kind !== "scalar" || !value.text.includes("#");
  const behind = isSimple ? /^[^#]*:[^#]*\s#+\s*(.+)/.exec(lines[key.at.line - 1] ?? "")?.[1] : undefined;
  return above.join("\n").trim() || (behind ?? "").trim();
}

/** `used` holds each dotted path that a template names after `.Values`. */
function valuesCode(
  root: YamlNode | undefined,
  lines: readonly string[],
  used: readonly string[],
  rootSchema: JsonMap,
): string {
  const hasComments = (node: YamlNode): boolean =>
    node.kind === "map" &&
    [...node.entries.values()].some((one) => commentOn(one, lines) !== "" || hasComments(one.value));
  const usedBelow = (prefix: string) =>
    new Set(used.flatMap((path) => (path.startsWith(prefix) ? path.slice(prefix.length).split(".", 1) : [])));

  function fieldCode(key: string, node: YamlNode, path: string, indent: string, schema: JsonMap): string {
    const stated = zodCode(schema, indent);
    const types = typesIn(schema);
    if (isNull(node)) return `${stated ?? "z.any()"}.optional()`;
    const value = merge({}, { value: toJson(node) }).value ?? null;
    const isGroup =
      node.kind === "map" &&
      node.entries.size > 0 &&
      types.every((type) => type === "object" || type === "null") &&
      (schema.properties !== undefined ||
        !used.includes(path) ||
        usedBelow(`${path}.`).size > 0 ||
        hasComments(node));
    // A map that a template takes whole, such as a security context, is one that users remove with null.
    const isWhole =
      isMap(value) &&
      Object.keys(value).length > 0 &&
      used.includes(path) &&
      usedBelow(`${path}.`).size === 0;
    const removable = isWhole || types.includes("null") ? ".optional()" : "";
    // A schema that was generated from values.yaml says only "a map" or "a list" of an empty one.
    const usual = /^z\.(record|array)\(.*z\.any\(\)\)$/.test(stated ?? "z.array(z.any())")
      ? usualForm(key, value)
      : undefined;
    if (!isGroup) return `${usual ?? stated ?? typeCode(value)}.default(${code(value)})${removable}`;
    // A template that takes all of a map, as with toYaml, takes keys that values.yaml does not list.
    const isOpen =
      used.some((one) => `${path}.`.startsWith(`${one}.`)) ||
      path === "global" ||
      usedBelow(`${path}.`).size === 0;
    const others = types.length > 0 ? schema : { additionalProperties: isOpen };
    return `${objectCode(others, fieldsCode(node, `${path}.`, indent, schema), indent)}.prefault({})${removable}`;
  }

  function fieldsCode(node: YamlNode | undefined, prefix: string, indent: string, schema: JsonMap): string {
    const properties = mapAt(schema, "properties");
    const entries = node?.kind === "map" ? [...node.entries.values()] : [];
    const listed = entries.map((one) => {
      const [key, comment] = [keyValue(one.key), commentOn(one, lines)];
      const field = fieldCode(key, one.value, prefix + key, `${indent}  `, mapAt(properties, key));
      return `${keyCode(key)}: ${field}${described(comment || mapAt(properties, key).description)}`;
    });
    const unlisted = [...new Set([...Object.keys(properties), ...usedBelow(prefix)])].filter(
      (key) => !entries.some((one) => keyValue(one.key) === key),
    );
    const others = unlisted.map((key) => {
      const child = mapAt(properties, key);
      const field = zodCode(child, `${indent}  `) ?? "z.any()";
      return `${keyCode(key)}: ${field}${isRequired(schema, key) ? "" : ".optional()"}${described(child.description)}`;
    });
    return fieldsBlock([...listed, ...others], indent);
  }

  return `z.object(${fieldsCode(root, "", "", rootSchema)})`;
}

function dependencyOf(
  { name = "", version, repository, condition, tags, alias }: JsonMap,
  wayBack: string,
): JsonMap {
  const written = scalarText(repository) || `file://charts/${scalarText(name)}`;
  const [, path] = /^file:\/\/(.*)/.exec(written) ?? [];
  const from = path === undefined ? written : `file://${posix.join(wayBack, path)}`;
  const fields = { name, version: scalarText(version) || "*", repository: from, condition, tags, alias };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value)) as JsonMap;
}

function metadataCode(about: JsonMap): string[] {
  // Helm reads an unquoted version as a number first, so that 1.10 becomes "1.1".
  const textAt = (key: string) => (typeof about[key] === "number" ? String(about[key]) : about[key]);
  const given = textAt("version");
  const version =
    typeof given === "string" ? [given, `${given}.0`, `${given}.0.0`].find((one) => valid(one)) : undefined;
  const fields = [
    ["description", textAt("description") ?? ""],
    ["version", version],
    ...OPTIONAL_METADATA.map((key) => [key, textAt(key)] as const),
  ] as const;
  return fields.flatMap(([key, value]) =>
    value === undefined || value === null ? [] : [`  ${key}: ${code(value)},`],
  );
}

/** The files of a new chart, by path within its folder. `label` is the Helm chart as the user named it, and `wayBack` leads there from the new folder. */
export function portOf(files: ChartFiles, label: string, wayBack: string): Map<string, string> {
  const textOf = (path: string) =>
    decodeText(files.get(path) ?? Buffer.alloc(0), `${label}/${path}`).replaceAll("\r\n", "\n");
  const documentOf = (path: string) => parseSingleDocument(textOf(path), `${label}/${path}`);
  const templates = [...files.keys()].filter((path) => path.startsWith("templates/"));
  const used = templates.flatMap((path) =>
    [
      ...textOf(path)
        .replace(/\{\{-? ?\/\*[^]*?\*\//g, "")
        .matchAll(/\.Values\.([A-Za-z_][\w.]*\w|\w)/g),
    ].map(([, one = ""]) => one),
  );
  const about = documentOf("Chart.yaml");
  const schema = files.has("values.schema.json")
    ? parseJson(textOf("values.schema.json"), `${label}/values.schema.json`)
    : {};
  const dependencies = dependenciesOf(files).map((one) => dependencyOf(one, wayBack));

  const values = `import * as f from "fleetc";
import { z } from "zod";

export const values = ${valuesCode(documentOf("values.yaml"), textOf("values.yaml").split("\n"), used, inlinedSchema(schema, schema))};
`;
  const toPort = templates
    .filter((path) => /\.ya?ml$/i.test(path))
    .map((path) => `    // ${path.replace(/[\n\r\u2028\u2029]/g, " ")}\n`);
  const chart = `import * as f from "fleetc";
import { values } from "./values.js";

export default f.chart({
${metadataCode({ ...(about && (toJson(about) as JsonMap)), dependencies: dependencies.length > 0 ? dependencies : null }).join("\n")}
  values,

  build(chart, values) {
    // Make the objects of these templates here, with f.manifest(chart, { … }):
${toPort.join("")}  },
});
`;
  const valueSets = [...files.keys()].filter((path) => /^ci\/[^/]+\.ya?ml$/i.test(path));
  return new Map([
    ["chart.ts", chart],
    ["values.ts", values.includes("f.schema.") ? values : values.replace(/^.*\n/, "")],
    ["fixtures/default.yaml", "{}\n"],
    ...valueSets.map((path) => [path.replace("ci/", "fixtures/"), textOf(path)] as const),
  ]);
}
