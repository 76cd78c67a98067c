import { textOf } from "../go-json.js";
import { GO_JSON, YAML_TEXT } from "../operators/documents.js";
import { LISTEN_PORT } from "../operators/numbers.js";
import { AFTER, BEFORE, concatenate, MATCHES, SHA256, SPLIT, STARTS_WITH } from "../operators/text.js";
import { apply, applyOr, lift } from "../symbolic.js";
import type { Input, Ref, Scalar } from "../types.js";

/** An absent value counts as the empty string. */
type Text = Input<string | undefined>;

/**
 * Interpolates: ``text`--port=${values.port}` ``. Numbers keep every digit.
 * @deprecated For `defineChart`. In `chart`, write a template literal.
 */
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

/** @deprecated For `defineChart`. In `chart`, call the method. */
export function startsWith(whole: Text, prefix: Text): Ref<boolean> {
  return apply(STARTS_WITH, [whole, prefix]);
}

/**
 * Go runs the pattern too, so it can use no flags, look-around or back-references.
 * @deprecated For `defineChart`. In `chart`, call `test`.
 */
export function matches(whole: Text, pattern: RegExp): Ref<boolean> {
  return apply(MATCHES, [whole, pattern.source]);
}

/** @deprecated For `defineChart`. In `chart`, call the method. */
export function split(whole: Text, separator: string): Ref<string[]> {
  return apply(SPLIT, [whole, separator]);
}

/**
 * The text up to the first separator, or all of it.
 * @deprecated For `defineChart`. In `chart`, call `split`.
 */
export function before(whole: Text, separator: string): Ref<string> {
  return apply(BEFORE, [whole, separator]);
}

/**
 * The text past the first separator, or none of it.
 * @deprecated For `defineChart`. In `chart`, call `split`.
 */
export function after(whole: Text, separator: string): Ref<string> {
  return apply(AFTER, [whole, separator]);
}

/** The port of `:8081`, `0.0.0.0:8081` or `[::]:8081`. */
export function listenPort(address: Input<string>): number {
  return apply(LISTEN_PORT, [address]) as number;
}

/** A document as JSON text with sorted keys, to embed in a ConfigMap or Secret. */
export function json(document: unknown): string {
  return apply(GO_JSON, [document]) as string;
}

/** A document as YAML text with sorted keys, to embed in a ConfigMap or Secret. */
export function yaml(document: unknown): string {
  return apply(YAML_TEXT, [document]) as string;
}

/** The SHA-256 of a text, or of a document's JSON. On a pod template, it restarts the pods on a change. */
export function hash(content: unknown): string {
  return apply(SHA256, [content]) as string;
}
