import { formatPath, isList, isMap, type Json, type JsonMap, type Path } from "../../base/json.js";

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

export const SUBSCHEMAS = [
  "items",
  "additionalProperties",
  "propertyNames",
  "not",
  "contains",
  "if",
  "then",
  "else",
];
export const LISTS = ["anyOf", "oneOf", "allOf"];
export const MAPS = ["properties", "patternProperties", "definitions"];

interface Subschema {
  readonly schema: JsonMap;
  /** The keys of the values that lead there. */
  readonly keys: Path;
  /** The first keyword on the way that is not `properties`. */
  readonly below?: string;
}

/** A JSON Schema, and every one inside it. */
export function* subschemasOf(schema: Json, keys: Path = [], below?: string): Generator<Subschema> {
  if (!isMap(schema)) return;
  yield { schema, keys, below };
  for (const [keyword, value] of Object.entries(schema)) {
    if (keyword === "properties" && isMap(value)) {
      for (const [key, child] of Object.entries(value)) yield* subschemasOf(child, [...keys, key], below);
    } else if ([...SUBSCHEMAS, ...LISTS, ...MAPS].includes(keyword)) {
      const children =
        MAPS.includes(keyword) && isMap(value) ? Object.values(value) : isList(value) ? value : [value];
      for (const child of children) yield* subschemasOf(child, keys, below ?? keyword);
    }
  }
}
