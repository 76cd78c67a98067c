import { isTrue, typeOf, type Expression, type Operator } from "../expression.js";
import { goJson } from "../go-json.js";
import { apply, applyOr, lift } from "../symbolic.js";
import type { Input, Plain, Ref, Scalar, Symbolic } from "../types.js";

/** Anything but false, 0, "", an empty map or list, and an absent value is true, as in Helm. */
export type Condition = Symbolic<unknown> | Scalar | undefined;

/** `yes` where the condition holds, and otherwise `no`. Without `no`, the field or item is left out. */
export function when<const Yes, const No = undefined>(
  condition: Condition,
  yes: Yes,
  no?: No,
): Ref<Plain<Yes> | Plain<No>> {
  return applyOr(
    [condition, yes, no],
    (test, first, second) => (isTrue(test) ? first : second),
    () => choose(lift(condition), lift(yes), lift(no)),
  );
}

function choose(test: Expression, yes: Expression, no: Expression): Expression {
  if (test.node !== "literal") return { node: "choice", test, yes, no };
  return isTrue(test.value) ? yes : no;
}

const OR: Operator = {
  value: (...options) => options.find(isTrue) ?? options.at(-1),
  go: (...options) => `or ${options.map(({ code }) => code).join(" ")}`,
};

/** The first option that is true, or else the last. `or(nameOverride, "agent")` skips an empty string. */
export function or<T>(...options: [...Input<T | undefined>[], Input<T>]): Ref<T>;
export function or(...conditions: Condition[]): Ref<unknown>;
export function or(...options: unknown[]): Ref<unknown> {
  return apply(OR, options);
}

const AND: Operator = {
  type: "boolean",
  value: (...conditions) => conditions.every(isTrue),
  go: (...conditions) => `all ${conditions.map(({ code }) => code).join(" ")}`,
};

export function and(...conditions: Condition[]): Ref<boolean> {
  return apply(AND, conditions);
}

const NOT: Operator = {
  type: "boolean",
  value: (condition) => !isTrue(condition),
  go: (condition) => `not ${condition.code}`,
};

export function not(condition: Condition): Ref<boolean> {
  return apply(NOT, [condition]);
}

const IS_SET: Operator = {
  type: "boolean",
  value: (value) => value !== undefined && value !== "",
  go: (value) => `ne ${value.text} ""`,
};

/** Whether a value is neither absent nor an empty string. 0 and false are set. */
export function isSet(value: Condition): Ref<boolean> {
  return apply(IS_SET, [value]);
}

/** The value if it is set, and otherwise the fallback. Unlike Helm's `default`, it keeps 0 and false. */
export function withDefault<T extends Scalar>(value: Input<T | undefined>, fallback: Input<T>): Ref<T> {
  return applyOr(
    [value, fallback],
    (first, second) => (isTrue(IS_SET.value(first)) ? first : second),
    () => choose(lift(isSet(value)), lift(value), lift(fallback)),
  );
}

const SAME_TEXT: Operator = {
  type: "boolean",
  value: (a, b) => (a ?? "") === (b ?? ""),
  go: (a, b) => `eq ${a.text} ${b.text}`,
};

// Go refuses to compare an integer with a float, and Helm reads the numbers in a values file as floats.
const SAME_JSON: Operator = {
  type: "boolean",
  value: (a, b) => goJson(a) === goJson(b),
  go: (a, b) => `eq (toJson ${a.code}) (toJson ${b.code})`,
};

/** Whether two values are equal. An absent string equals "". */
export function equals<T extends Scalar>(
  a: Input<T | undefined>,
  b: Input<NoInfer<T> | undefined>,
): Ref<boolean> {
  const areTexts = [a, b].every((side) => ["string", "undefined"].includes(typeOf(lift(side)) ?? ""));
  return apply(areTexts ? SAME_TEXT : SAME_JSON, [a, b]);
}

const GREATER: Operator = {
  type: "boolean",
  value: (a, b) => Number(a ?? 0) > Number(b ?? 0),
  go: (a, b) => `gt (float64 ${a.code}) (float64 ${b.code})`,
};

export function greaterThan(a: Input<number>, b: Input<number>): Ref<boolean> {
  return apply(GREATER, [a, b]);
}
