// A zod schema as JSON Schema. Only the JSON Schema ever checks values, so what it cannot say is refused.
import { z, type core } from "zod";
import { formatPath, isMap, type Json, type JsonMap, type Path } from "../../base/json.js";
import { defaultsOf } from "../../base/schema/schema.js";
import { REFERENCE } from "./forms.js";

/** `keys` lead to the value in question. */
export class ValuesSchemaError extends Error {
  constructor(
    readonly keys: Path,
    message: string,
    readonly remedy: string,
  ) {
    super(`${formatPath(["values", ...keys])} ${message}`);
  }
}

const PLAIN_TYPES = new Set(
  `string number boolean null any unknown never literal enum template_literal array object record union intersection
  optional nonoptional nullable default prefault readonly`.split(/\s+/),
);

const IN_BUILD = "Do that in build(), where a throw refuses the values in fleetc and in Helm.";

/** Helm checks patterns with Go, which has no look-around and no back-references. */
const NOT_IN_GO = /(?<!\\)(?:\\\\)*(?:\(\?<?[=!]|\\[1-9k])/;

/** The formats that Helm and fleetc check by name, so that zod's own pattern for them can go. */
const NAMED_FORMATS = new Set(["email", "hostname", "duration", "uuid", "date", "date-time", "ipv4", "ipv6"]);

interface Definition {
  readonly type?: string;
  readonly check?: string;
  readonly checks?: readonly { readonly _zod: { readonly def: Definition } }[];
  readonly coerce?: boolean;
  readonly format?: string;
  readonly pattern?: RegExp;
  readonly protocol?: RegExp;
  readonly hostname?: RegExp;
  readonly defaultValue?: Json;
}

/** What a schema does that JSON Schema cannot say, with a remedy. */
function objectionTo(definition: Definition): readonly [what: string, remedy: string] | undefined {
  const { type = "", coerce, checks = [] } = definition;
  if (type === "pipe" || type === "transform") return ["a transform", IN_BUILD];
  if (type === "custom") return ["z.custom()", IN_BUILD];
  if (type === "tuple") return ["a tuple", "Use z.array() or z.object()."];
  if (!PLAIN_TYPES.has(type))
    return [`z.${type}()`, "Use the types of JSON: text, numbers, booleans, lists and maps."];
  if (coerce)
    return ["z.coerce", `Take both types with z.union(). ${IN_BUILD.replace("Do that", "Convert")}`];
  for (const { check, format, pattern, protocol, hostname } of [
    definition,
    ...checks.map((one) => one._zod.def),
  ]) {
    if (check === "overwrite") return ["a transform such as trim()", IN_BUILD];
    if (check === "custom" || check === "property") return ["a refinement", IN_BUILD];
    if (check !== "string_format") continue;
    if (pattern && /[ims]/.test(pattern.flags))
      return ["a pattern with flags", "Spell it out, as in [a-zA-Z]."];
    if (protocol ?? hostname) return ["a URL with conditions", "Use z.url().regex(…)."];
    if (!pattern && format !== "url") return [`the format ${format ?? ""}`, "Use regex()."];
  }
  return undefined;
}

/** The keys in a path through a JSON Schema. */
function keysIn([step, ...rest]: Path): Path {
  if (step === undefined) return [];
  return step === "properties" ? [...rest.slice(0, 1), ...keysIn(rest.slice(1))] : keysIn(rest);
}

const SUBSCHEMAS = ["items", "additionalProperties", "propertyNames", "not"];
const LISTS = ["anyOf", "oneOf", "allOf"];
const MAPS = ["properties", "patternProperties", "definitions"];

/** One schema, without what zod adds and a hand-written schema would not have. */
function tidied(schema: Json, keys: Path): Json {
  if (!isMap(schema)) return schema;
  const entries = Object.entries(schema).flatMap(([keyword, value]): (readonly [string, Json])[] => {
    if (keyword === REFERENCE) return [["$ref", value]];
    if (keyword === "const") return [["enum", [value]]];
    if (keyword === "readOnly" || keyword === "id") return [];
    if (/^m..imum$/.test(keyword) && Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER) return [];
    if (keyword === "propertyNames" && JSON.stringify(value) === '{"type":"string"}') return [];
    if (keyword === "additionalProperties" && JSON.stringify(value) === "{}") return [[keyword, true]];
    if (keyword === "pattern" && typeof value === "string" && NOT_IN_GO.test(value)) {
      if (NAMED_FORMATS.has(schema.format as string)) return [];
      const remedy = "Helm checks patterns with Go. Write it without those, or test the value in build().";
      throw new ValuesSchemaError(keys, "has a pattern with a look-around or a back-reference", remedy);
    }
    if (SUBSCHEMAS.includes(keyword)) return [[keyword, tidied(value, keys)]];
    if (LISTS.includes(keyword)) return [[keyword, (value as Json[]).map((one) => tidied(one, keys))]];
    if (!MAPS.includes(keyword)) return [[keyword, value]];
    const children = Object.entries(value as JsonMap).map(([key, child]) => [
      key,
      tidied(child, [...keys, key]),
    ]);
    return [[keyword, Object.fromEntries(children) as JsonMap]];
  });
  const result: Record<string, Json> = Object.fromEntries(entries);
  for (const key of (result.required ?? []) as string[]) {
    if (!admitsNull((result.properties as JsonMap | undefined)?.[key])) continue;
    throw new ValuesSchemaError(
      [...keys, key],
      "is nullable, but null removes a key from the values",
      "Use optional().",
    );
  }
  // The defaults inside a map bring the map with them, and keep their own descriptions in values.yaml.
  const hasInner = Object.keys(defaultsOf({ properties: result.properties as never })).length > 0;
  if (hasInner && JSON.stringify(result.default) === "{}") delete result.default;
  return result;
}

function admitsNull(schema: Json | undefined): boolean {
  return (
    isMap(schema) && ([schema.type].flat().includes("null") || [schema.anyOf ?? []].flat().some(admitsNull))
  );
}

/** The JSON Schema of a chart's `values`, with `$ref`s to the shared forms. A key with a default is required. */
export function jsonSchemaOfZod(values: unknown): Json {
  if ((values as Partial<core.$ZodType> | null)?._zod?.def.type !== "object")
    throw new ValuesSchemaError(
      [],
      "is not a zod 4 object",
      'Write values: z.object({ … }), with z from "zod".',
    );
  const schema = z.toJSONSchema(values as core.$ZodType, {
    target: "draft-7",
    io: "output",
    unrepresentable: "any",
    override({ zodSchema, jsonSchema, path }) {
      const definition = zodSchema._zod.def as Definition;
      const [what, remedy = ""] = objectionTo(definition) ?? [];
      if (what)
        throw new ValuesSchemaError(keysIn(path), `has ${what}, which JSON Schema cannot express`, remedy);
      if (definition.type === "prefault") jsonSchema.default = definition.defaultValue;
    },
  });
  return tidied(JSON.parse(JSON.stringify(schema)) as Json, []);
}
