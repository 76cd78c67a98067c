import { Ajv, type ErrorObject } from "ajv";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { formatPath, isList, own, valueAt, type Json, type Path } from "../json.js";
import { byIdentity, once } from "../memo.js";
import { withoutCredentials } from "../secrets.js";
import { suggest } from "../text.js";
import type { Schema } from "./schema.js";
import { describeType, wordingOf } from "./wording.js";

/** A problem in plain data. The caller knows which line of which file stands behind `path`. */
export interface ValueProblem {
  readonly path: Path;
  /** Follows the value's name: "must be at most 10, not 11". */
  readonly message: string;
  readonly remedy: string;
  /** Set for the causes that a caller treats apart. */
  readonly code?: "required" | "variable";
}

/** The formats that Helm checks too. Any other is only a note. */
const FORMATS = [
  ...([
    "date",
    "time",
    "date-time",
    "duration",
    "email",
    "hostname",
    "ipv4",
    "ipv6",
    "uuid",
    "regex",
  ] as const),
  ...(["uri", "uri-reference", "uri-template", "json-pointer", "relative-json-pointer"] as const),
];

// Schemas are compiled on every run, so the options favour compile time over validation time.
const ajv = once(
  () =>
    new Ajv({
      allErrors: true,
      verbose: true,
      ownProperties: true,
      strict: false,
      meta: false,
      validateSchema: false,
      logger: false,
      formats: Object.fromEntries(FORMATS.map((name) => [name, fullFormats[name]])),
      messages: false,
      code: { optimize: false },
    }),
);

/** Throws if the schema itself is wrong. */
export const validatorOf = byIdentity((schema: Schema) => ajv().compile(schema));

export function validate(schema: Schema, data: Json): ValueProblem[] {
  const validator = validatorOf(schema);
  if (validator(data)) return [];
  const errors = validator.errors ?? [];
  // Why each branch of a choice failed says less than the choice's own `x-expected`.
  const choices = errors.filter(({ keyword }) => keyword === "anyOf" || keyword === "oneOf");
  const isDetail = ({ keyword, schemaPath }: ErrorObject) =>
    ["if", "propertyNames"].includes(keyword) ||
    choices.some((choice) => schemaPath.startsWith(`${choice.schemaPath}/`));
  const valueProblems = errors.filter((error) => !isDetail(error)).map((error) => describe(error, data));
  // One problem a value, and none about a map while there is one about something in it.
  const byPath = new Map(valueProblems.toReversed().map((one) => [formatPath(one.path), one]));
  const parents = new Set(valueProblems.map(({ path }) => formatPath(path.slice(0, -1))));
  return [...byPath].flatMap(([name, one]) => (parents.has(name) && name !== "" ? [] : [one])).reverse();
}

function describe(error: ErrorObject, root: Json): ValueProblem {
  const { keyword, propertyName } = error;
  const params = error.params as Readonly<Record<string, Json>>;
  const schema = error.parentSchema as Schema;
  const data = error.data as Json;
  const path = pathOf(error.instancePath, root);
  const about = (sentence: string, { description }: Schema = schema) =>
    [sentence, description].join(" ").trim();

  if (typeof params.missingProperty === "string") {
    const remedy = about("Set it.", own(schema.properties, params.missingProperty) ?? {});
    return { path: [...path, params.missingProperty], message: "is required", remedy, code: "required" };
  }
  if (typeof params.additionalProperty === "string") {
    const remedy = suggest(params.additionalProperty, Object.keys(schema.properties ?? {}));
    return { path: [...path, params.additionalProperty], message: "is not a known key", remedy };
  }
  if (keyword === "uniqueItems") {
    const later = Math.max(Number(params.i), Number(params.j));
    return { path: [...path, later], message: "repeats an item", remedy: "Remove it." };
  }
  const { expected, remedy, exact } = wordingOf(error);
  if (propertyName !== undefined) {
    const message = `is not a valid name: it must be ${expected}`;
    return { path: [...path, propertyName], message, remedy: "Rename it." };
  }
  const found =
    typeof data === "object" && data !== null && keyword !== "type"
      ? ""
      : `, not ${show(withoutCredentials(data, path.at(-1)))}`;
  return { path, message: `must be ${expected}${found}`, remedy: exact ? remedy : about(remedy) };
}

function show(value: Json): string {
  if (typeof value === "object") return describeType(value);
  const text = JSON.stringify(value);
  return text.length > 100 ? `${text.slice(0, 100)}…` : text;
}

function pathOf(pointer: string, root: Json): Path {
  const path: (string | number)[] = [];
  for (const step of pointer.split("/").slice(1)) {
    path.push(isList(valueAt(root, path)) ? Number(step) : step.replaceAll("~1", "/").replaceAll("~0", "~"));
  }
  return path;
}
