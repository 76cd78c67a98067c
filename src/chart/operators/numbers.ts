import type { Operator, Value } from "../expression.js";
import { helper } from "../helm/go-syntax.js";
import { BOOLEAN, INTEGER, KIND, type ValueType } from "../value-type.js";
import { onText } from "./text.js";

function onNumbers(
  type: ValueType,
  value: (...numbers: number[]) => Value,
  go: (...codes: string[]) => string,
): Operator {
  return {
    type,
    value(...operands) {
      const result = value(...operands.map((operand) => Number(operand ?? 0)));
      // JSON has no -0.
      return result === 0 ? 0 : result;
    },
    go: (...operands) => go(...operands.map(({ code }) => code)),
  };
}

const NUMBER: ValueType = { kinds: KIND.number };
const isNumeral = (code: string) => /^-?\d+$/.test(code);
const float = (code: string) => (isNumeral(code) ? `${code}.0` : `(float64 ${code})`);

/** Dividing by zero is refused elsewhere, and must not stop a template before that. */
const divisor = (code: string) => (isNumeral(code) && code !== "0" ? code : `(default 1 (int64 ${code}))`);

export const ADD = onNumbers(
  INTEGER,
  (a, b) => a + b,
  (a, b) => `add ${a} ${b}`,
);
export const SUBTRACT = onNumbers(
  INTEGER,
  (a, b) => a - b,
  (a, b) => `sub ${a} ${b}`,
);
export const MULTIPLY = onNumbers(
  INTEGER,
  (a, b) => a * b,
  (a, b) => `mul ${a} ${b}`,
);
export const REMAINDER = onNumbers(
  INTEGER,
  (a, b) => a % (b || 1),
  (a, b) => `mod ${a} ${divisor(b)}`,
);

/** The quotient of two integers, rounded towards 0. */
export const QUOTIENT = onNumbers(
  INTEGER,
  (a, b) => Math.trunc(a / (b || 1)),
  (a, b) => `div ${a} ${divisor(b)}`,
);

export const FLOOR_QUOTIENT = onNumbers(
  INTEGER,
  (a, b) => Math.floor(a / (b || 1)),
  (a, b) => `atoi (${helper("floorDiv", a, divisor(b))})`,
);

/** Helm divides in decimal, so the two forms agree only where the result is exact. */
export const DIVIDE = onNumbers(
  NUMBER,
  (a, b) => a / (b || 1),
  (a, b) => `divf ${a} ${divisor(b)}`,
);

export const FLOOR = onNumbers(INTEGER, Math.floor, (a) => `floor ${a}`);
export const CEIL = onNumbers(INTEGER, Math.ceil, (a) => `addf (ceil ${a}) 0`);
export const PLUS_HALF = onNumbers(
  NUMBER,
  (a) => a + 0.5,
  (a) => `addf ${a} 0.5`,
);
export const MINIMUM = onNumbers(NUMBER, Math.min, (...numbers) => `minf ${numbers.join(" ")}`);
export const MAXIMUM = onNumbers(NUMBER, Math.max, (...numbers) => `maxf ${numbers.join(" ")}`);
export const GREATER = onNumbers(
  BOOLEAN,
  (a, b) => a > b,
  (a, b) => `gt ${float(a)} ${float(b)}`,
);
export const SAME_NUMBER = onNumbers(
  BOOLEAN,
  (a, b) => a === b,
  (a, b) => `eq ${float(a)} ${float(b)}`,
);

/** Whether the product of the operands, without its sign, is past 10^15. Up to there, every form counts exactly. */
export const TOO_LARGE = onNumbers(
  BOOLEAN,
  (...factors) => Math.abs(factors.reduce((a, b) => a * b)) > 1e15,
  (...factors) => `gt (maxf (mulf 1 ${factors.join(" ")}) (mulf -1 ${factors.join(" ")})) 1e15`,
);

/** The integer that a text starts with, or 0. */
export const LEADING_INTEGER = onText(
  { ...INTEGER, bound: 1e15 },
  (text) => Number(/^-?[0-9]{1,15}/.exec(text)?.[0] ?? 0) || 0,
  (text) => `atoi (regexFind "^-?[0-9]{1,15}" ${text})`,
);

export const LISTEN_PORT = onText(
  { ...INTEGER, natural: true, bound: 1e9 },
  (address) => Number(/[0-9]{0,9}$/.exec(address)?.[0]),
  (address) => `atoi (regexFind "[0-9]{0,9}$" ${address})`,
);
