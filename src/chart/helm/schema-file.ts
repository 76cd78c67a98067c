// The values.schema.json of a Helm chart.
import { mapSchema, without, type Schema } from "../../base/schema/schema.js";

function orNull(schema: Schema): Schema {
  const withNull = <Item>(list: readonly Item[], item: Item) =>
    list.includes(item) ? list : [...list, item];
  const { type, enum: choices } = schema;
  const refusesOtherwise = ["const", "anyOf", "oneOf", "allOf", "not", "if"].some(
    (keyword) => keyword in schema,
  );
  if (refusesOtherwise) {
    const { description, default: fallback } = schema;
    const about = { description, default: fallback };
    return { ...about, anyOf: [{ type: "null" }, without(schema, "description", "default")] };
  }
  return {
    ...schema,
    ...(type && { type: withNull([type].flat(), "null") }),
    ...(choices && { enum: withNull(choices, null) }),
  };
}

const NOT_NULL = { not: { type: "null" } };

/** To fleetc a null removes its key. Helm validates before the templates do that, so the schema has to allow for it. */
function readingNullAsAbsent(schema: Schema): Schema {
  const { properties = {}, required = [], additionalProperties, patternProperties } = schema;
  const each = (children: object, change: (child: Schema, key: string) => Schema) =>
    Object.fromEntries(Object.entries(children).map(([key, child]) => [key, change(child as Schema, key)]));
  const keys = each(
    { ...Object.fromEntries(required.map((key) => [key, {}])), ...properties },
    (child, key) => {
      if (!required.includes(key)) return orNull(child);
      return (child.type ?? child.enum ?? child.anyOf ?? child.oneOf) ? child : { ...NOT_NULL, ...child };
    },
  );
  const ordered = [...new Set([...Object.keys(properties), ...required])].map(
    (key) => [key, keys[key]] as const,
  );
  const conditions = Object.entries(schema).flatMap(([keyword, child]: [string, unknown]) => {
    const visit = (part: unknown) =>
      typeof part === "object" ? mapSchema(part as Schema, readingNullAsAbsent) : part;
    if (keyword === "allOf") return [[keyword, (child as unknown[]).map(visit)] as const];
    return ["if", "then", "else", "not"].includes(keyword) ? [[keyword, visit(child)] as const] : [];
  });
  return {
    ...schema,
    ...(Object.fromEntries(conditions) as object),
    ...(ordered.length > 0 && { properties: Object.fromEntries(ordered) as Schema["properties"] }),
    ...(typeof additionalProperties === "object" && { additionalProperties: orNull(additionalProperties) }),
    ...(patternProperties && { patternProperties: each(patternProperties, orNull) }),
  };
}

/** Helm and Argo CD hand every chart keys that are meant for others: at the root, and under `global`. */
export function schemaFile(schema: Schema): string {
  const forHelm = mapSchema(schema, (part) => readingNullAsAbsent(without(part, "x-type", "x-expected")));
  const { properties = {}, ...root } = without(forHelm, "additionalProperties");
  const global = properties.global && { global: without(properties.global, "additionalProperties") };
  const whole = {
    $schema: "http://json-schema.org/draft-07/schema#",
    ...root,
    properties: { ...properties, ...global },
  };
  return `${JSON.stringify(whole, null, 2)}\n`;
}
