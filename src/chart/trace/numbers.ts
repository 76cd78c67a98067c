// Arithmetic. Helm computes integers exactly and fractions in decimal, so only what comes out the same is let through.
import { cast, choose, isKind, typeOf } from "../analysis.js";
import { literal, operandsOf, operation, type Expression, type Operator } from "../expression.js";
import { LIST_LENGTH } from "../operators/collections.js";
import { allOf, AS_IS, negation } from "../operators/logic.js";
import {
  ADD,
  CEIL,
  DIVIDE,
  FLOOR,
  FLOOR_QUOTIENT,
  GREATER,
  LEADING_INTEGER,
  MAXIMUM,
  MINIMUM,
  MULTIPLY,
  PLUS_HALF,
  QUOTIENT,
  REMAINDER,
  SAME_NUMBER,
  SUBTRACT,
  TOO_LARGE,
} from "../operators/numbers.js";
import { MATCHES } from "../operators/text.js";
import { COLLECTION, INTEGER, KIND, NIL, union, type ValueType } from "../value-type.js";
import { split } from "./control.js";
import { liftData } from "./lift.js";
import { refuseIf, unsupported } from "./state.js";
import { boolean, describe, flatten, fork, isSymbolic, kindsOf, unknown, Unknown } from "./values.js";

const LIMIT = 1e15;
const ZERO = literal(0);

/** A value as the operand of arithmetic. */
function numberOf(input: unknown): Expression {
  const value = flatten(input);
  if (!isSymbolic(value)) {
    if (Number.isFinite(Number(value))) return literal(Number(value));
    refuseIf(literal(true), `${String(value)} is used as a number`, "Test for it first, or give a default.");
    return ZERO;
  }
  const expression = liftData(value);
  if (kindsOf(value) & (KIND.string | KIND.boolean) && !(kindsOf(value) & KIND.number))
    return liftData(toNumber(value));
  const remedy = "Test for that first, or give it a default with ??.";
  refuseIf(
    negation(isKind(expression, KIND.number)),
    `${describe(value)} is not a number, but is used as one`,
    remedy,
  );
  return cast(expression, KIND.number);
}

/** `Number(value)` */
export function toNumber(value: unknown): unknown {
  return split(value, (leaf) => {
    if (!(leaf instanceof Unknown) || kindsOf(leaf) & (NIL | COLLECTION)) return unknown(numberOf(leaf));
    if (kindsOf(leaf) === KIND.boolean) return fork(leaf.expression, 1, 0);
    return kindsOf(leaf) === KIND.string ? integerIn(leaf.expression, "^(-?[0-9]{1,15})?$") : leaf;
  });
}

/** `parseInt(text)` */
export const leadingInteger = (text: Expression) =>
  integerIn(text, "^-?(0([^0-9xX]|$)|[0-9]{2,15}([^0-9]|$)|[1-9]([^0-9]|$))");

function integerIn(text: Expression, pattern: string): Unknown {
  const fits = operation(MATCHES, [text, literal(pattern)]);
  const message = `${describe(new Unknown(text))} is read as a number, but is not an integer in plain digits`;
  const integer = operation(LEADING_INTEGER, [text]);
  refuseIf(negation(fits), message, "Test it with a regular expression first.", integer);
  patterns.set(integer, pattern);
  return new Unknown(integer);
}

const patterns = new WeakMap<Expression, string>();

/** If a number was read from a text, the function that reads another text in the same way. */
export function readerOf(number: unknown, text: Expression): ((other: Expression) => Unknown) | undefined {
  const pattern = number instanceof Unknown ? patterns.get(number.expression) : undefined;
  const [source] = (number instanceof Unknown && operandsOf(LEADING_INTEGER, number.expression)) || [];
  return pattern !== undefined && source === text ? (other) => integerIn(other, pattern) : undefined;
}

const boundOf = (number: Expression) => typeOf(number).bound ?? Infinity;

function refuseLarge(factors: readonly Expression[]): void {
  if (factors.map(boundOf).reduce((a, b) => a * b) <= Number.MAX_SAFE_INTEGER) return;
  const remedy =
    "Helm and JavaScript would round differently. Give the value a minimum and a maximum in the schema.";
  refuseIf(operation(TOO_LARGE, factors), "arithmetic goes past 10^15", remedy);
}

/** As `numberOf`, for an integer that both sides hold exactly. */
export function integerOf(value: unknown): Expression {
  const number = numberOf(value);
  if (number.node === "literal" && !typeOf(number).whole) {
    const remedy =
      "Helm has no floating point. Compute the result in derive(). If an integer is meant, write it as Math.floor((n * 8) / 10).";
    throw unsupported(`arithmetic with ${String(number.value)}`, remedy);
  }
  const message = `${describe(value)} has a fraction, but Helm computes only with integers`;
  refuseIf(
    negation(isWhole(number)),
    message,
    "Take the value in a unit that keeps it whole, such as percent, or compute the result in derive().",
  );
  refuseLarge([number]);
  const type = {
    ...typeOf(number),
    whole: true,
    bound: boundOf(number) > Number.MAX_SAFE_INTEGER ? LIMIT : boundOf(number),
  };
  return withType(number, type);
}

function withType(number: Expression, type: ValueType): Expression {
  const known = typeOf(number);
  return known.whole === type.whole && known.bound === type.bound ? number : operation(AS_IS, [number], type);
}

function isWhole(number: Expression): Expression {
  const [dividend, divisor] = operandsOf(DIVIDE, number) ?? [];
  if (dividend && divisor) return negation(operation(REMAINDER, [dividend, divisor]));
  return typeOf(number).whole ? literal(true) : operation(SAME_NUMBER, [number, operation(FLOOR, [number])]);
}

/** `Number.isInteger(value)` */
export const isInteger = (value: unknown) =>
  split(value, (leaf) =>
    leaf instanceof Unknown && kindsOf(leaf) === KIND.number
      ? boolean(isWhole(leaf.expression))
      : Number.isInteger(leaf),
  );

function integer(
  operator: Operator,
  [a, b]: readonly [Expression, Expression],
  bound: number,
  natural: boolean,
) {
  if (a.node === "literal" && b.node === "literal") return literal(Number(operator.value(a.value, b.value)));
  const isNatural = natural && typeOf(a).natural === true && typeOf(b).natural === true;
  return operation(operator, [a, b], { ...INTEGER, bound, natural: isNatural });
}

function sum(operator: Operator, a: Expression, b: Expression): Expression {
  if (b.node === "literal" && b.value === 0) return a;
  if (a.node === "literal" && a.value === 0 && operator === ADD) return b;
  const result = integer(operator, [a, b], boundOf(a) + boundOf(b), operator === ADD);
  return integerOf(unknown(result));
}

function product(a: Expression, b: Expression): Expression {
  refuseLarge([a, b]);
  const bound = boundOf(a) * boundOf(b);
  return integer(MULTIPLY, [a, b], bound > Number.MAX_SAFE_INTEGER ? LIMIT : bound, true);
}

/** The least power of two up to 1,024 that makes a number whole. Fractions of those are exact in both. */
const binaryScale = (number: number) =>
  [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024].find((scale) => Number.isInteger(number * scale));

function quotient(a: Expression, b: Expression): Expression {
  refuseZero(b);
  const result = operation(DIVIDE, [a, b], {
    kinds: KIND.number,
    bound: boundOf(a),
    natural: typeOf(a).natural && typeOf(b).natural,
  });
  if (b.node !== "literal" || binaryScale(1 / Number(b.value)) === undefined) {
    const remedy =
      "Helm would round it differently. Compute it in derive(). If an integer is meant, put the division inside Math.floor() or Math.ceil().";
    refuseIf(operation(REMAINDER, [a, b]), "a division leaves a fraction", remedy, result);
  }
  return result;
}

function refuseZero(divisor: Expression): void {
  refuseIf(negation(divisor), "a number is divided by zero", "Test for zero first.");
}

export const add = (a: unknown, b: unknown) => unknown(sum(ADD, integerOf(a), integerOf(b)));
export const subtract = (a: unknown, b: unknown) => unknown(sum(SUBTRACT, integerOf(a), integerOf(b)));
export const divide = (a: unknown, b: unknown) => unknown(quotient(integerOf(a), integerOf(b)));

export function multiply(a: unknown, b: unknown): unknown {
  if (!isSymbolic(a) && isSymbolic(b)) return multiply(b, a);
  const scale = typeof b === "number" ? (binaryScale(b) ?? 1) : 1;
  const scaled = product(integerOf(a), integerOf(typeof b === "number" ? b * scale : b));
  return unknown(scale === 1 ? scaled : quotient(scaled, literal(scale)));
}

export function remainder(a: unknown, b: unknown): unknown {
  const [dividend, divisor] = [integerOf(a), integerOf(b)];
  refuseZero(divisor);
  return unknown(integer(REMAINDER, [dividend, divisor], boundOf(divisor), true));
}

export const isGreater = (a: unknown, b: unknown): Expression => {
  const [first, second] = [numberOf(a), numberOf(b)];
  const both = first.node === "literal" && second.node === "literal";
  if (both) return literal(Number(first.value) > Number(second.value));
  const [list] = operandsOf(LIST_LENGTH, first) ?? [];
  if (list && second.node === "literal" && second.value === 0) return list;
  if (first.node === "literal" && Number(first.value) <= 0 && typeOf(second).natural) return literal(false);
  return operation(GREATER, [first, second]);
};

export type Rounding = "floor" | "ceil" | "trunc" | "round";

export function round(how: Rounding, value: unknown): unknown {
  return split(value, (leaf) => {
    const number = numberOf(leaf);
    if (number.node === "literal") return Math[how](Number(number.value));
    if (typeOf(number).whole) return unknown(number);
    const [a, b] = operandsOf(DIVIDE, number) ?? [];
    return unknown(a && b ? roundQuotient(how, a, b) : roundFraction(how, number));
  });
}

function roundQuotient(how: Rounding, a: Expression, b: Expression): Expression {
  const two = literal(2);
  if (how === "round") return roundQuotient("floor", sum(ADD, product(a, two), b), product(b, two));
  const isNatural = typeOf(a).natural === true && typeOf(b).natural === true;
  if (how === "ceil") {
    if (isNatural)
      return integer(QUOTIENT, [sum(ADD, a, sum(SUBTRACT, b, literal(1))), b], boundOf(a), false);
    return sum(SUBTRACT, ZERO, roundQuotient("floor", sum(SUBTRACT, ZERO, a), b));
  }
  return integer(how === "trunc" || isNatural ? QUOTIENT : FLOOR_QUOTIENT, [a, b], boundOf(a), true);
}

function roundFraction(how: Rounding, number: Expression): Expression {
  const type = { ...typeOf(number), whole: true, bound: boundOf(number) + 1 };
  const [down, up] = [operation(FLOOR, [number], type), operation(CEIL, [number], type)];
  if (how === "trunc") return choose(operation(GREATER, [ZERO, number]), up, down);
  if (how === "round") return choose(operation(GREATER, [operation(PLUS_HALF, [down]), number]), down, up);
  return how === "floor" ? down : up;
}

export function extreme(which: "min" | "max", values: readonly unknown[]): unknown {
  const neutral = which === "min" ? Infinity : -Infinity;
  const numbers = values.filter((value) => value !== neutral).map(numberOf);
  if (numbers.every((number) => number.node === "literal"))
    return Math[which](...numbers.map(({ value }) => Number(value)));
  const type = numbers.map(typeOf).reduce(union);
  const natural = which === "max" ? numbers.some((number) => typeOf(number).natural) : type.natural;
  return new Unknown(operation(which === "min" ? MINIMUM : MAXIMUM, numbers, { ...type, natural }));
}

/** The test that a number lies from `low` up to, but not at, `high`. */
export const isBetween = (number: unknown, low: unknown, high: unknown) =>
  allOf([negation(isGreater(low, number)), isGreater(high, number)]);
