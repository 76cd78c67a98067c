// ajv checks one value against one schema's own keywords. Thousands of fields share a few dozen such
// schemas, so this compiles in milliseconds, where a whole Deployment's schema would take a second.
import { Ajv, type ErrorObject, type FormatDefinition, type ValidateFunction } from "ajv";
import type { Json, JsonMap } from "../../base/json.js";
import { entry, once } from "../../base/memo.js";
import { describeType, isTypeName, wordingOf } from "../../base/schema/wording.js";
import { listOf } from "../../kubernetes/fields.js";
import type { Finding } from "../../model/finding.js";

type Format = (FormatDefinition<string> | FormatDefinition<number>) & { readonly expected: string };

const matching = (pattern: RegExp, expected: string): Format => ({ validate: pattern, expected });

/** The formats that the server's Go types enforce when they decode a built-in kind. */
export const FORMATS: Readonly<Record<string, Format>> = {
  int32: {
    type: "number",
    validate: (value: number) => value >= -(2 ** 31) && value < 2 ** 31,
    expected: "a number that fits in 32 bits",
  },
  byte: {
    validate(value: string) {
      const text = value.replace(/[\r\n]/g, "");
      return text.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(text);
    },
    expected: "base64",
  },
  quantity: matching(
    /^(?!$)\s*[+-]?\d*(?:\.\d*)?(?:[KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?\s*$/,
    "a quantity such as 500m, 2 or 128Mi",
  ),
  "date-time": matching(
    /^\d{4}-\d\d-\d\dT\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:\d\d)$/,
    "a time such as 2030-01-02T15:04:05Z",
  ),
};

const COPIED = "minLength maxLength minItems maxItems minProperties maxProperties".split(" ");

const ajv = once(() => {
  const options = {
    strict: false,
    strictNumbers: true,
    verbose: true,
    messages: false,
    meta: false,
    validateSchema: false,
    logger: false,
  } as const;
  return new Ajv({ ...options, code: { optimize: false }, formats: FORMATS });
});

/** A pattern is Go's. One that JavaScript would read differently, or not at all, is left to the server. */
function isPortable(pattern: string): boolean {
  try {
    return new RegExp(pattern, "u").source !== "" && !/\[:\w+:\]|\\[sS]/.test(pattern);
  } catch {
    return false;
  }
}

function ownKeywords(schema: JsonMap, builtIn: boolean): JsonMap {
  const keywords: Record<string, Json> = {};
  const types = [schema.type].flat().filter(isTypeName);
  if (schema["x-kubernetes-int-or-string"] === true) keywords.type = ["integer", "string"];
  else if (types.length > 0) keywords.type = types;
  // Go cannot tell an empty string from an absent one, and gives it the default.
  if (listOf(schema.enum).length > 0) keywords.enum = [...listOf(schema.enum), ...(builtIn ? [""] : [])];
  if (builtIn && typeof schema.format === "string" && schema.format in FORMATS)
    keywords.format = schema.format;
  if (typeof schema.pattern === "string" && isPortable(schema.pattern)) keywords.pattern = schema.pattern;
  for (const key of COPIED) if (typeof schema[key] === "number") keywords[key] = schema[key];
  // OpenAPI 3.0 has a flag where JSON Schema has a bound.
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum } = schema;
  if (typeof minimum === "number")
    keywords[exclusiveMinimum === true ? "exclusiveMinimum" : "minimum"] = minimum;
  if (typeof maximum === "number")
    keywords[exclusiveMaximum === true ? "exclusiveMaximum" : "maximum"] = maximum;
  return keywords;
}

const validators = new Map<string, ValidateFunction>();

/** Makes the check of a value against `schema`, leaving out its fields and items. */
export function keywordCheck(
  schema: JsonMap,
  builtIn: boolean,
): (value: Json) => Finding<{ isDecodable: boolean }> | undefined {
  const keywords = ownKeywords(schema, builtIn);
  const validate = entry(validators, JSON.stringify(keywords), () => ajv().compile(keywords));
  return (value) => {
    const error = validate(value) ? undefined : validate.errors?.[0];
    return error && explain(error, value);
  };
}

/** The value may be a secret, so no message repeats it. */
function explain(error: ErrorObject, value: Json) {
  const format = error.keyword === "format" ? FORMATS[String(error.schema)] : undefined;
  const { expected, remedy, exact } = wordingOf(error);
  const found = error.keyword === "type" ? `, not ${describeType(value)}` : "";
  return {
    message: `must be ${format?.expected ?? expected}${found}`,
    remedy: exact && remedy,
    isDecodable: error.keyword === "enum",
  };
}
