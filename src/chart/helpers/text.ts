import { choose } from "../analysis.js";
import { ABSENT } from "../expression.js";
import { textOf } from "../go-json.js";
import { GO_JSON, YAML_TEXT } from "../operators/documents.js";
import { LISTEN_PORT } from "../operators/numbers.js";
import { concatenate, SHA256 } from "../operators/text.js";
import { apply, isKnown, toValue } from "../symbolic.js";
import { liftOutput } from "../trace/lift.js";

/** A template literal for the library's own code, which is not rewritten. An absent value counts as "". */
export function text(strings: TemplateStringsArray, ...holes: unknown[]): string {
  const parts: unknown[] = strings.flatMap((literal, index) => [literal, holes[index] ?? ""]);
  return (
    parts.every(isKnown) ? parts.map(textOf).join("") : toValue(concatenate(parts.map(liftOutput)))
  ) as string;
}

/** `value ? whole : ""`, for a text that has the value in it. */
export function textIf(value: string | undefined, whole: string): unknown {
  return toValue(choose(liftOutput(value), liftOutput(whole), ABSENT));
}

/** The port of `:8081`, `0.0.0.0:8081` or `[::]:8081`. */
export function listenPort(address: string): number {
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
