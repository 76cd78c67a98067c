// Walks a value and its schema together, as the API server does: null is absence, defaults fill required
// fields, and a field that the schema does not list is unknown. A subtree is checked once for each schema.
import { isList, isMap, own, type Json, type JsonMap, type Path } from "../../base/json.js";
import { byIdentity, entry, once } from "../../base/memo.js";
import { closest, suggest } from "../../base/text.js";
import { listOf, mapOf, textOf } from "../../kubernetes/fields.js";
import { BUILT_IN, type Dialect } from "../../kubernetes/schemas.js";
import type { Finding } from "../../model/finding.js";
import { keywordCheck } from "./keywords.js";

export interface InSchema {
  readonly path: Path;
  /** Set for what only server-side apply refuses, which has a rule of its own. */
  readonly rule?: "duplicate-item" | "null-not-allowed";
  /** The server can decode the object, and refuses it only when it validates it. */
  readonly isDecodable?: boolean;
}

/** Its findings' messages lack their subject, which is the path: "must be a string". */
export type Check = (value: Json) => readonly Finding<InSchema>[];

const NONE: readonly Finding<InSchema>[] = [];
const OBJECT_META = { $ref: "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta" };
export const MISSING = "is missing";

const checks = byIdentity((dialect: Dialect) =>
  byIdentity((schema: JsonMap) => compile(schema, dialect, false)),
);
const rootChecks = byIdentity((dialect: Dialect) =>
  byIdentity((schema: JsonMap) => compile(resolved(schema, dialect), dialect, true)),
);

/** The check of a whole object. */
export function objectCheck(schema: JsonMap, dialect: Dialect): Check {
  return rootChecks(dialect)(schema);
}

function resolved(schema: JsonMap, dialect: Dialect): JsonMap {
  const reference = textOf(schema.$ref);
  return reference === undefined ? schema : dialect.resolve(reference.replace("#/definitions/", ""));
}

function compile(schema: JsonMap, dialect: Dialect, root: boolean): Check {
  const checkKeywords = keywordCheck(schema, dialect.builtIn);
  const checkFields = byIdentity(fieldsCheck(schema, dialect, root));
  const checkItems = byIdentity(itemsCheck(schema, dialect));
  return (value) => {
    const finding = checkKeywords(value);
    if (finding) return [{ ...finding, path: [] }];
    if (typeof value !== "object" || value === null) return NONE;
    return isList(value) ? checkItems(value) : checkFields(value);
  };
}

function checkFor(schema: JsonMap, dialect: Dialect): Check {
  return checks(dialect)(resolved(schema, dialect));
}

const under = (step: Path[number], finding: Finding<InSchema>) => ({
  ...finding,
  path: [step, ...finding.path],
});

/** Containers and volumes with one name are refused however they are applied, and name-invalid reports them. */
const NAMED_ITEMS = /\.v1\.(?:(?:Ephemeral)?Container|Volume)$/;

/** Spells what tells one item of a list from the others, for a list that has such a key. */
function itemKeyOf(list: JsonMap, dialect: Dialect): ((item: Json) => string) | undefined {
  const type = list["x-kubernetes-list-type"];
  if (type === "set") return (item) => JSON.stringify(item);
  if (type !== "map" || NAMED_ITEMS.test(textOf(mapOf(list.items).$ref) ?? "")) return undefined;
  const fields = mapOf(resolved(mapOf(list.items), dialect).properties);
  const keys = listOf(list["x-kubernetes-list-map-keys"]).flatMap((key) => textOf(key) ?? []);
  // The built-in schemas leave their defaults out.
  const defaultOf = (key: string) =>
    dialect.builtIn ? (key === "protocol" ? "TCP" : "") : (mapOf(own(fields, key)).default ?? null);
  return (item) =>
    keys
      .map(
        (key) =>
          `${key} ${JSON.stringify(Object.hasOwn(mapOf(item), key) ? mapOf(item)[key] : defaultOf(key))}`,
      )
      .join(" and ");
}

function repeatedItems(list: readonly Json[], keyOf: (item: Json) => string): Finding<InSchema>[] {
  const first = new Map<string, number>();
  return list.flatMap((item, index) => {
    const key = keyOf(item);
    const earlier = entry(first, key, () => index);
    return earlier === index
      ? []
      : [{ rule: "duplicate-item", path: [index], message: `repeats ${key} of item ${earlier}` }];
  });
}

/** Other ways of applying drop such a null. The schemas that ship with fleetc do not say what is nullable. */
function nullFinding(key: string, field: Json | undefined, dialect: Dialect): Finding<InSchema>[] {
  const {
    type,
    nullable,
    default: fallback,
    "x-kubernetes-int-or-string": either,
  } = resolved(mapOf(field), dialect);
  if (dialect.builtIn || nullable === true || fallback !== undefined || !(type ?? either)) return [];
  return [
    { rule: "null-not-allowed", path: [key], message: "is null", unsure: dialect.release !== undefined },
  ];
}

function itemsCheck(schema: JsonMap, dialect: Dialect) {
  const items = mapOf(schema.items);
  const keyOf = itemKeyOf(schema, dialect);
  const takesNull = dialect.builtIn || items.nullable === true || items.default !== undefined;
  // Go reads a null item as an empty one.
  const zero = dialect.builtIn && isMap(resolved(items, dialect).properties) ? {} : null;
  const itemCheck = once(() => checkFor(items, dialect));
  return (list: readonly Json[]) => {
    const check = itemCheck();
    const findings = keyOf && list.length > 1 ? repeatedItems(list, keyOf) : [];
    list.forEach((given, index) => {
      const item = given ?? zero;
      if (item !== null || !takesNull)
        for (const finding of check(item)) findings.push(under(index, finding));
    });
    return findings.length > 0 ? findings : NONE;
  };
}

function fieldsCheck(schema: JsonMap, dialect: Dialect, root: boolean) {
  const properties = mapOf(schema.properties);
  const { additionalProperties: others } = schema;
  const isResource = root || schema["x-kubernetes-embedded-resource"] === true;
  const listsFields = dialect.builtIn ? isMap(schema.properties) : schema.type === "object";
  const closed = listsFields && !others && schema["x-kubernetes-preserve-unknown-fields"] !== true;
  const required = listOf(schema.required)
    .map((key) => textOf(key) ?? "")
    .filter((key) => mapOf(own(properties, key)).default === undefined && !(root && key === "status"));
  const known = new Map<string, Check>();

  function checkOf(key: string): Check | undefined {
    if (isResource && key === "metadata") return checkFor(OBJECT_META, BUILT_IN);
    if (isResource && (key === "apiVersion" || key === "kind")) return () => NONE;
    const field = own(properties, key) ?? others;
    if (!isMap(field)) return undefined;
    const check = checkFor(field, dialect);
    // The server drops the status of a new object, after decoding it and before validating it.
    if (key !== "status") return check;
    if (dialect.builtIn) return (value) => check(value).filter(({ isDecodable }) => !isDecodable);
    return root ? () => NONE : check;
  }

  function isPresent(value: Json | undefined, key: string): boolean {
    if (value === null) return mapOf(own(properties, key)).nullable === true;
    // Go cannot tell an empty string or list from an absent one.
    return (
      value !== undefined && !(dialect.builtIn && (value === "" || (isList(value) && value.length === 0)))
    );
  }

  return (map: JsonMap) => {
    const findings: Finding<InSchema>[] = [];
    const misspelled = new Set<string>();
    for (const key of Object.keys(map)) {
      const value = map[key] ?? null;
      const check = known.get(key) ?? checkOf(key);
      if (check) {
        if (!others) known.set(key, check);
        if (value !== null) for (const finding of check(value)) findings.push(under(key, finding));
        else if (!required.includes(key) && !(root && key === "status"))
          findings.push(...nullFinding(key, own(properties, key) ?? others, dialect));
      } else if (closed) {
        const absent = Object.keys(properties).filter((name) => !Object.hasOwn(map, name));
        const match = closest(key, absent);
        if (match) misspelled.add(match);
        findings.push(unknownField(key, absent, match !== undefined, dialect));
      }
    }
    for (const key of required) {
      if (isPresent(own(map, key), key) || misspelled.has(key)) continue;
      findings.push({ path: [key], message: MISSING, remedy: `Give ${key} a value.`, isDecodable: true });
    }
    return findings;
  };
}

function unknownField(
  key: string,
  choices: string[],
  misspelled: boolean,
  { release }: Dialect,
): Finding<InSchema> {
  if (release === undefined || misspelled) {
    return { path: [key], message: "is not a known field", remedy: suggest(key, choices) };
  }
  const remedy = "If a later release added it, name that release's CRD with --crds or kubernetes.crds.";
  return { path: [key], message: `is not a field in ${release}`, remedy, unsure: true };
}
