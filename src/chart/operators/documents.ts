import { isList, isMap, mapChildren, own, type Json, type JsonMap } from "../../base/json.js";
import { canonicalQuantity } from "../../kubernetes/quantity.js";
import type { Operator, Value } from "../expression.js";
import { goEntries, goJson, textOf } from "../go-json.js";
import { helper } from "../helm/go-syntax.js";
import { TEXT } from "../value-type.js";

export const GO_JSON: Operator = {
  type: TEXT,
  value: goJson,
  go: (document) => `toJson ${document.code}`,
};

/** A copy in which every map got its keys in the order that Helm has them. */
export function withSortedKeys(value: Json): Json {
  if (isList(value)) return value.map(withSortedKeys);
  if (!isMap(value)) return value;
  return Object.fromEntries(goEntries(value).map(([key, child]) => [key, withSortedKeys(child)]));
}

/** `JSON.stringify`, with the indent of one level and that of the lines so far. */
export const STRINGIFY: Operator = {
  type: TEXT,
  value: (document, step, margin) =>
    JSON.stringify(withSortedKeys(document ?? null), null, textOf(step)).replaceAll(
      "\n",
      () => `\n${textOf(margin)}`,
    ),
  go: (document, step, margin) => helper("stringify", document.code, step.code, margin.code),
};

/** A text that every YAML reader takes as it stands. Both JavaScript and Go read this pattern. */
export const PLAIN_YAML = "^[A-Za-z/][A-Za-z0-9_./-]*$";
export const YAML_KEYWORDS = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];

export const isPlainYaml = (text: string) =>
  new RegExp(PLAIN_YAML).test(text) && !YAML_KEYWORDS.includes(text.toLowerCase());

const yamlScalar = (value: Json) => (typeof value === "string" && isPlainYaml(value) ? value : goJson(value));

function yamlLines(value: Json): string {
  const entries = goEntries(value);
  if (entries.length === 0) return yamlScalar(value);
  const lines = entries.map(([key, child]) => {
    const text = yamlLines(child).replaceAll("\n", "\n  ");
    if (isList(value)) return `- ${text}`;
    return `${yamlScalar(key)}:${goEntries(child).length > 0 ? "\n  " : " "}${text}`;
  });
  return lines.join("\n");
}

/** Helm's `toYaml` folds and quotes by rules of its own, so both forms write this simple style instead. */
export const YAML_TEXT: Operator = {
  type: TEXT,
  value: (document) => `${yamlLines(document ?? null)}\n`,
  go: (document) => `printf "%s\\n" (${helper("yaml", document.code)})`,
};

function mergeTwo(base: JsonMap, layer: JsonMap): JsonMap {
  const merged = Object.entries(layer).map(([key, value]) => {
    const inherited = own(base, key);
    return [key, isMap(inherited) && isMap(value) ? mergeTwo(inherited, value) : value] as const;
  });
  return { ...base, ...Object.fromEntries(merged) };
}

/** Helm's own merges let the old value win over false, 0 and "", depending on the version. */
export const MERGE: Operator = {
  value: (...maps) => withSortedKeys(maps.filter(isMap).reduce(mergeTwo, {})),
  go: (...maps) => `${helper("merge", ...maps.map(({ code }) => code))} | fromJson`,
};

function withoutNil(value: Json): Json {
  const kept = isList(value) ? value.filter((item) => item !== null) : value;
  return mapChildren(kept, (child) => (child === null ? undefined : withoutNil(child)));
}

/** A document without the nil inside it. */
export const PRUNE: Operator = {
  value: (document: Value) => withoutNil(document ?? null),
  go: (document) => `printf "[%s]" (${helper("prune", document.code)}) | fromJsonArray | first`,
};

export const WHOLE_QUANTITY = "^(0|[1-9][0-9]{0,14})([KMGTP]i|[mkMGTP])?$";

/** A whole number with a suffix, as the server spells it. Any other text stays as it is. */
export const QUANTITY: Operator = {
  type: { ...TEXT, quantity: true },
  value: (amount) =>
    new RegExp(WHOLE_QUANTITY).test(textOf(amount)) ? canonicalQuantity(textOf(amount)) : textOf(amount),
  go: (amount) => helper("quantity", amount.text),
};
