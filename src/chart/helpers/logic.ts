import { choose, kindOf } from "../analysis.js";
import { isTrue, type Operator } from "../expression.js";
import { ALL, FIRST_TRUE, NOT, SAME_JSON, SAME_TEXT } from "../operators/logic.js";
import { GREATER } from "../operators/numbers.js";
import { BOOLEAN, KIND } from "../value-type.js";
import { apply, applyOr, lift } from "../symbolic.js";
import type { Input, Plain, Ref, Scalar, Symbolic } from "../types.js";

/** Anything but false, 0, "", an empty map or list, and an absent value is true, as in Helm. */
export type Condition = Symbolic<unknown> | Scalar | undefined;

/**
 * `yes` where the condition holds, and otherwise `no`. Without `no`, the field or item is left out.
 * @deprecated For `defineChart`. In `chart`, write `?:`.
 */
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

/**
 * The first option that is true, or else the last. `or(nameOverride, "agent")` skips an empty string.
 * @deprecated For `defineChart`. In `chart`, write `||`.
 */
export function or<T>(...options: [...Input<T | undefined>[], Input<T>]): Ref<T>;
/** @deprecated For `defineChart`. In `chart`, write `||`. */
export function or(...conditions: Condition[]): Ref<unknown>;
/** @deprecated For `defineChart`. In `chart`, write `||`. */
export function or(...options: unknown[]): Ref<unknown> {
  return apply(FIRST_TRUE, options);
}

/** @deprecated For `defineChart`. In `chart`, write `&&`. */
export function and(...conditions: Condition[]): Ref<boolean> {
  return apply(ALL, conditions);
}

/** @deprecated For `defineChart`. In `chart`, write `!`. */
export function not(condition: Condition): Ref<boolean> {
  return apply(NOT, [condition]);
}

const IS_SET: Operator = {
  type: BOOLEAN,
  value: (value) => value !== undefined && value !== "",
  go: (value) => `ne ${value.text} ""`,
};

/**
 * Whether a value is neither absent nor an empty string. 0 and false are set.
 * @deprecated For `defineChart`. In `chart`, write `!== undefined`.
 */
export function isSet(value: Condition): Ref<boolean> {
  return apply(IS_SET, [value]);
}

/**
 * The value if it is set, and otherwise the fallback. Unlike Helm's `default`, it keeps 0 and false.
 * @deprecated For `defineChart`. In `chart`, write `??`.
 */
export function withDefault<T extends Scalar>(value: Input<T | undefined>, fallback: Input<T>): Ref<T> {
  return applyOr(
    [value, fallback],
    (first, second) => (isTrue(IS_SET.value(first)) ? first : second),
    () => choose(lift(isSet(value)), lift(value), lift(fallback)),
  );
}

/**
 * Whether two values are equal. An absent string equals "".
 * @deprecated For `defineChart`. In `chart`, write `===`.
 */
export function equals<T extends Scalar>(
  a: Input<T | undefined>,
  b: Input<NoInfer<T> | undefined>,
): Ref<boolean> {
  const areTexts = [a, b].every((side) => [KIND.string, 0].includes(kindOf(lift(side)) ?? -1));
  return apply(areTexts ? SAME_TEXT : SAME_JSON, [a, b]);
}

/** @deprecated For `defineChart`. In `chart`, write `>`. */
export function greaterThan(a: Input<number>, b: Input<number>): Ref<boolean> {
  return apply(GREATER, [a, b]);
}
