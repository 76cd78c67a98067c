// The fields of a custom resource, as its CRD describes them.
import { isMap, own, valueAt, type Json, type JsonMap } from "../base/json.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import type { SchemaPlace } from "./differences.js";
import { formatField, type Step } from "./fields.js";

const BELOW = new Map([
  ["items", "[]"],
  ["additionalProperties", ".*"],
]);

export function schemaPlaceOf(path: readonly Step[]): SchemaPlace | undefined {
  const [spec, versions, version, schema, root, ...inside] = path;
  if (spec !== "spec" || versions !== "versions" || typeof version !== "object") return undefined;
  if (path.length === 3) return { version: version.is, field: "", keyword: "" };
  if (schema !== "schema" || root !== "openAPIV3Schema") return undefined;
  let [field, rest] = ["", inside];
  for (;;) {
    const [keyword, name] = rest;
    const below = typeof keyword === "string" && name !== undefined ? BELOW.get(keyword) : undefined;
    if (keyword === "properties" && typeof name === "string")
      [field, rest] = [`${field}.${name}`, rest.slice(2)];
    else if (below !== undefined) [field, rest] = [field + below, rest.slice(1)];
    else return { version: version.is, field: field.slice(1), keyword: formatField(rest) };
  }
}

export function servedVersions(crd: JsonMap): Map<string, Json | undefined> {
  const served = listOf(valueAt(crd, ["spec", "versions"]))
    .map(mapOf)
    .filter((version) => version.served === true);
  return new Map(served.map(({ name, schema }) => [textOf(name) ?? "", mapOf(schema).openAPIV3Schema]));
}

/** The fields that the server kept under one schema, and prunes under the next. */
export function prunedFields(before: Json | undefined, after: Json | undefined, at = ""): string[] {
  if (!isMap(before) || !isMap(after) || before === after) return [];
  const keepsOthers = (schema: JsonMap) =>
    schema["x-kubernetes-preserve-unknown-fields"] === true || Boolean(schema.additionalProperties);
  // The server keeps these of every resource, whatever the schema says.
  const isResource = at === "" || after["x-kubernetes-embedded-resource"] === true;
  const named = Object.entries(mapOf(before.properties)).flatMap(([name, child]) => {
    const [field, next] = [at === "" ? name : `${at}.${name}`, own(mapOf(after.properties), name)];
    if (isResource && ["apiVersion", "kind", "metadata"].includes(name)) return [];
    return next !== undefined ? prunedFields(child, next, field) : keepsOthers(after) ? [] : [field];
  });
  const others = keepsOthers(before) && !keepsOthers(after) ? [`${at}.*`.replace(/^\./, "")] : [];
  const below = [...BELOW].flatMap(([keyword, step]) =>
    prunedFields(before[keyword], after[keyword], at + step),
  );
  return [...named, ...others, ...below];
}
