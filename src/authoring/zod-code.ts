// Data and JSON Schema as the text of TypeScript and zod.
import { isList, isMap, valueAt, type Json, type JsonMap } from "../base/json.js";
import { goObjectionTo } from "../chart/values/patterns.js";

export const keyCode = (key: string) =>
  /^[A-Za-z_$][\w$]*$/.test(key) && key !== "__proto__"
    ? key
    : key === "__proto__"
      ? '["__proto__"]'
      : JSON.stringify(key);

export function code(value: Json): string {
  if (isList(value)) return `[${value.map(code).join(", ")}]`;
  if (!isMap(value)) return JSON.stringify(value);
  const fields = Object.entries(value).map(([key, child]) => `${keyCode(key)}: ${code(child)}`);
  return fields.length > 0 ? `{ ${fields.join(", ")} }` : "{}";
}

export const fieldsBlock = (fields: readonly string[], indent: string) =>
  `{\n${fields.map((field) => `${indent}  ${field},\n`).join("")}${indent}}`;

export const described = (text: Json | undefined) =>
  typeof text === "string" && text ? `.describe(${JSON.stringify(text)})` : "";

const MOST_DEPTH = 20;

/** A schema with its `$ref`s and `allOf`s merged in. What refers to another document, or to itself, takes anything. */
export function inlinedSchema(
  schema: Json | undefined,
  root: Json | undefined,
  open: readonly string[] = [],
): JsonMap {
  if (!isMap(schema) || open.length > MOST_DEPTH) return {};
  const { $ref: reference, allOf, ...own } = schema;
  const inside = (child: Json | undefined) => inlinedSchema(child, root, open);
  const isLocal = typeof reference === "string" && reference.startsWith("#/") && !open.includes(reference);
  const steps = isLocal
    ? reference
        .split("/")
        .slice(1)
        .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"))
    : [];
  const target = isLocal ? inlinedSchema(valueAt(root, steps), root, [...open, reference]) : {};
  const keywords = Object.entries(own).map(([keyword, value]): [string, Json] => {
    if (keyword === "properties" && isMap(value))
      return [keyword, Object.fromEntries(Object.entries(value).map(([key, child]) => [key, inside(child)]))];
    if (/^(any|one)Of$/.test(keyword) && isList(value)) return [keyword, value.map(inside)];
    return [keyword, /^(items|additionalProperties)$/.test(keyword) && isMap(value) ? inside(value) : value];
  });
  return [target, ...(isList(allOf) ? allOf.map(inside) : []), Object.fromEntries(keywords)].reduce(
    (all, part) => {
      const properties = { ...mapAt(all, "properties"), ...mapAt(part, "properties") };
      return { ...all, ...part, ...(Object.keys(properties).length > 0 && { properties }) };
    },
  );
}

export function mapAt(schema: JsonMap, key: string): JsonMap {
  const child = valueAt(schema, [key]);
  return isMap(child) ? child : {};
}

function branchesOf({ anyOf, oneOf }: JsonMap): JsonMap[] {
  return [anyOf ?? oneOf ?? []].flat().filter(isMap);
}

/** The types that a schema names, with `null`. */
export function typesIn(schema: JsonMap): string[] {
  if (schema.type !== undefined) return [schema.type].flat().map(String);
  if (isList(schema.enum)) return schema.enum.map((choice) => (choice === null ? "null" : typeof choice));
  return schema.properties ? ["object"] : branchesOf(schema).flatMap(typesIn);
}

/** Calls such as `.min(1)`, for the keywords that a schema has. */
function limits(schema: JsonMap, methods: Readonly<Record<string, string>>): string {
  const calls = Object.entries(methods).map(([keyword, method]) =>
    typeof schema[keyword] === "number" ? `.${method}(${schema[keyword]})` : "",
  );
  return calls.join("");
}

/** Go reads some patterns that JavaScript does not, such as `(?i)`. Those are left to the port. */
function regexCall(pattern: Json | undefined): string {
  try {
    if (typeof pattern !== "string" || goObjectionTo(pattern)) return "";
    return `.regex(/${new RegExp(pattern, "u").source}/u)`;
  } catch {
    return "";
  }
}

/** The zod function for a map with listed keys, and what follows it. */
export function objectCode(schema: JsonMap, fields: string, indent: string): string {
  const others = schema.additionalProperties;
  if (others === false && !schema.patternProperties) return `z.object(${fields})`;
  const catchall = isMap(others) && !schema.patternProperties ? zodCode(others, indent) : undefined;
  return catchall ? `z.object(${fields}).catchall(${catchall})` : `z.looseObject(${fields})`;
}

export const isRequired = ({ required }: JsonMap, key: string) => isList(required) && required.includes(key);

function codeOfType(schema: JsonMap, type: string, indent: string): string {
  const numbers = {
    minimum: "min",
    maximum: "max",
    exclusiveMinimum: "gt",
    exclusiveMaximum: "lt",
    multipleOf: "multipleOf",
  };
  if (type === "string")
    return `z.string()${limits(schema, { minLength: "min", maxLength: "max" })}${regexCall(schema.pattern)}`;
  if (type === "integer" || type === "number")
    return `z.${type === "integer" ? "int" : "number"}()${limits(schema, numbers)}`;
  if (type === "array") {
    const unique = schema.uniqueItems === true ? ".meta({ uniqueItems: true })" : "";
    return `z.array(${zodCode(mapAt(schema, "items"), indent) ?? "z.any()"})${limits(schema, { minItems: "min", maxItems: "max" })}${unique}`;
  }
  if (type !== "object") return "z.boolean()";
  const fields = Object.entries(mapAt(schema, "properties")).map(([key, child]) => {
    const field = zodCode(child as JsonMap, `${indent}  `) ?? "z.any()";
    const isNeeded = isRequired(schema, key) && !typesIn(child as JsonMap).includes("null");
    return `${keyCode(key)}: ${field}${isNeeded ? "" : ".optional()"}${described(valueAt(child, ["description"]))}`;
  });
  if (fields.length > 0) return objectCode(schema, fieldsBlock(fields, indent), indent);
  return `z.record(z.string(), ${zodCode(mapAt(schema, "additionalProperties"), indent) ?? "z.any()"})`;
}

/** An inlined schema in zod, without its defaults and without null. Undefined if it says nothing of the type. */
export function zodCode(schema: JsonMap, indent: string): string | undefined {
  const listed = schema.const === undefined ? schema.enum : [schema.const];
  const choices = isList(listed) ? listed.filter((choice) => choice !== null) : [];
  if (choices.length > 0 && choices.every((choice) => typeof choice !== "object"))
    return `z.${choices.every((choice) => typeof choice === "string") ? "enum" : "literal"}(${code(choices)})`;
  const options =
    schema.type === undefined && !schema.properties
      ? branchesOf(schema)
          .filter((one) => one.type !== "null")
          .map((one) => zodCode(one, indent))
      : typesIn(schema)
          .filter((type) => type !== "null")
          .map((type) => codeOfType(schema, type, indent));
  if (options.includes(undefined)) return undefined;
  return options.length > 1 ? `z.union([${options.join(", ")}])` : options[0];
}
