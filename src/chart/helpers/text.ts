import { createHash } from "node:crypto";
import type { Operator, Value } from "../expression.js";
import { goJson, textOf } from "../go-json.js";
import { concatenate } from "../marker.js";
import { apply, applyOr, lift } from "../symbolic.js";
import type { Input, Ref, Scalar } from "../types.js";

/** An absent value counts as the empty string. */
type Text = Input<string | undefined>;

/** Interpolates: ``text`--port=${values.port}` ``. Numbers keep every digit. */
export function text(strings: TemplateStringsArray, ...holes: Input<Scalar | undefined>[]): Ref<string> {
  const parts = strings
    .flatMap((literal, index) => [literal, holes[index] ?? ""])
    .filter((part) => part !== "");
  return applyOr(
    parts,
    (...values) => values.map(textOf).join(""),
    () => concatenate(parts.map((part) => lift(part))),
  );
}

/** An operator on texts. */
function onText(
  type: Operator["type"],
  value: (...texts: string[]) => Value,
  go: (...texts: string[]) => string,
): Operator {
  return {
    type,
    value: (...operands) => value(...operands.map(textOf)),
    go: (...operands) => go(...operands.map((operand) => operand.text)),
  };
}

const STARTS_WITH = onText(
  "boolean",
  (whole, prefix) => whole.startsWith(prefix),
  (whole, prefix) => `hasPrefix ${prefix} ${whole}`,
);

export function startsWith(whole: Text, prefix: Text): Ref<boolean> {
  return apply(STARTS_WITH, [whole, prefix]);
}

const MATCHES = onText(
  "boolean",
  (whole, pattern) => new RegExp(pattern, "u").test(whole),
  (whole, pattern) => `regexMatch ${pattern} ${whole}`,
);

/** Go runs the pattern too, so it can use no flags, look-around or back-references. */
export function matches(whole: Text, pattern: RegExp): Ref<boolean> {
  return apply(MATCHES, [whole, pattern.source]);
}

const SPLIT = onText(
  "array",
  (whole, separator) => whole.split(separator),
  (whole, separator) => `splitList ${separator} ${whole}`,
);

export function split(whole: Text, separator: string): Ref<string[]> {
  return apply(SPLIT, [whole, separator]);
}

const BEFORE = onText(
  "string",
  (whole, separator) => whole.split(separator)[0],
  (whole, separator) => `first (splitList ${separator} ${whole})`,
);

/** The text up to the first separator, or all of it. */
export function before(whole: Text, separator: string): Ref<string> {
  return apply(BEFORE, [whole, separator]);
}

const AFTER = onText(
  "string",
  (whole, separator) => whole.split(separator).slice(1).join(separator),
  (whole, separator) => `join ${separator} (rest (splitList ${separator} ${whole}))`,
);

/** The text past the first separator, or none of it. */
export function after(whole: Text, separator: string): Ref<string> {
  return apply(AFTER, [whole, separator]);
}

const LISTEN_PORT = onText(
  "number",
  (address) => Number(/[0-9]{0,9}$/.exec(address)?.[0]),
  (address) => `atoi (regexFind "[0-9]{0,9}$" ${address})`,
);

/** The port of `:8081`, `0.0.0.0:8081` or `[::]:8081`. */
export function listenPort(address: Input<string>): Ref<number> {
  return apply(LISTEN_PORT, [address]);
}

const JSON_TEXT: Operator = {
  type: "string",
  value: goJson,
  go: (document) => `toJson ${document.code}`,
};

/** A document as JSON text, to embed in a ConfigMap or Secret. YAML readers take it too. */
export function json(document: unknown): Ref<string> {
  return apply(JSON_TEXT, [document]);
}

const SHA256 = onText(
  "string",
  (content) => createHash("sha256").update(content).digest("hex"),
  (content) => `sha256sum ${content}`,
);

/** The SHA-256 of a text, or of a document's JSON. On a pod template, it restarts the pods on a change. */
export function hash(content: unknown): Ref<string> {
  return apply(SHA256, [content]);
}
