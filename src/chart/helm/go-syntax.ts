import { writeKey, writeScalar } from "../../base/yaml/write.js";

export function goString(text: string): string {
  return JSON.stringify(text).replaceAll("\ufeff", "\\ufeff");
}

export function call(...words: string[]): string {
  return `(${words.join(" ")})`;
}

/** Every chart of a release shares its named templates, so a change to what one does needs a new number here. */
export const HELPER_PREFIX = "fleetc.v1.";

/** A call of one of the templates in named-templates.ts. Its result is text. */
export function helper(name: string, ...operands: string[]): string {
  return `include "${HELPER_PREFIX}${name}" (list ${operands.join(" ")})`;
}

export const isCall = (code: string) => code.startsWith("(") && code.endsWith(")");

/** An operand without the parentheses that it needs only as an argument. */
export function bare(code: string): string {
  return isCall(code) ? code.slice(1, -1) : code;
}

/** An action on a line of its own, which leaves no line in the output. */
export function action(code: string): string {
  return `{{- ${code} }}`;
}

/** YAML, an action, or lines inside an `if`, a `with` or a `range`. */
export type GoLine = string | GoBlock;

export interface GoBlock {
  readonly indent: string;
  /** Such as `if $.Values.debug`. */
  readonly opening: string;
  readonly lines: readonly GoLine[];
  readonly otherwise?: readonly GoLine[];
  /** For a `range`: the scope of its body. */
  readonly scope?: object;
}

export function guarded(opening: string, indent: string, lines: readonly GoLine[]): GoBlock {
  return { indent, opening, lines };
}

/** An operand without the parentheses of a call, piped into another function. */
export const piped = (code: string, next: string) => `${bare(code)} | ${next}`;

/** Helm would run `{{`, and erases `<no value>` from whatever it renders. */
const NEEDS_ACTION = /\{\{|<no value>/;

/** A chart's own scalar as YAML, unless it has to go through `toJson`. */
export function staticScalar(value: string | number | boolean | null | undefined, indent: string) {
  return NEEDS_ACTION.test(String(value)) ? undefined : writeScalar(value ?? null, indent);
}

export function staticKey(key: string): string | undefined {
  return NEEDS_ACTION.test(key) || key.includes("\n") ? undefined : writeKey(key, "");
}
