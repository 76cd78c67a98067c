// A zod schema as JSON Schema. Only the JSON Schema ever checks values, so what it cannot say is refused.
import { z, type core } from "zod";
import { isMap, type Json, type JsonMap, type Path } from "../../base/json.js";
import { defaultsOf } from "../../base/schema/schema.js";
import { REFERENCE } from "./forms.js";
import { goObjectionTo } from "./patterns.js";
import { LISTS, MAPS, SUBSCHEMAS, subschemasOf, ValuesSchemaError } from "./subschemas.js";

const PLAIN_TYPES = new Set(
  `string number boolean null any unknown never literal enum template_literal array object record union intersection
  optional nonoptional nullable default prefault readonly`.split(/\s+/),
);

const IN_BUILD = "Do that in build(), where a throw refuses the values in fleetc and in Helm.";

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
    if (keyword === "pattern" && NAMED_FORMATS.has(schema.format as string) && goObjectionTo(value as string))
      return [];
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
  const hasInner = Object.keys(innerDefaults(result)).length > 0;
  if (hasInner && JSON.stringify(result.default) === "{}") delete result.default;
  return result;
}

function admitsNull(schema: Json | undefined): boolean {
  return (
    isMap(schema) && ([schema.type].flat().includes("null") || [schema.anyOf ?? []].flat().some(admitsNull))
  );
}

const innerDefaults = ({ properties }: JsonMap) => defaultsOf({ properties: properties as never });

/** zod gives a default as it stands, whereas values.yaml would add the defaults inside it. */
function refuseShortDefault(given: Json | undefined, schema: JsonMap, keys: Path): void {
  const lacking = Object.keys(innerDefaults(schema)).find(
    (key) => isMap(given) && !Object.hasOwn(given, key),
  );
  if (lacking === undefined) return;
  throw new ValuesSchemaError(
    keys,
    `has a default without ${lacking}, so zod would leave out the default of ${lacking}`,
    "Write prefault() in place of default().",
  );
}

const PLACES: Readonly<Record<string, string>> = {
  items: "a list item",
  additionalProperties: "a record",
  patternProperties: "a record",
  allOf: "an intersection",
  definitions: "a schema with an id",
};

/** Defaults become values.yaml, which has one value for each key, whatever else is set. */
function refuseLostDefaults(root: Json): void {
  for (const { schema, keys, below } of subschemasOf(root)) {
    if (below !== undefined && schema.default !== undefined) {
      const message = `has a default inside ${PLACES[below] ?? "a union"}, which values.yaml cannot express`;
      throw new ValuesSchemaError(keys, message, "Write optional() there, and ?? in build().");
    }
    for (const [key, child] of Object.entries(isMap(schema.properties) ? schema.properties : {})) {
      const isOptional =
        isMap(child) &&
        child.default === undefined &&
        !(schema.required as Json[] | undefined)?.includes(key);
      if (!isOptional || below !== undefined || Object.keys(innerDefaults(child)).length === 0) continue;
      throw new ValuesSchemaError(
        [...keys, key],
        "is optional, but has a default inside it, so values.yaml would always set it",
        "If it is always there, write prefault({}) before optional(). If not, write optional() for each default inside it, and ?? in build().",
      );
    }
  }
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
      if (definition.type === "default")
        refuseShortDefault(definition.defaultValue, jsonSchema as JsonMap, keysIn(path));
    },
  });
  const written = JSON.parse(JSON.stringify(schema)) as Json;
  refuseLostDefaults(written);
  return tidied(written, []);
}
