import { isList, isMap } from "../../base/json.js";
import {
  FALSE,
  idOf,
  isTrue,
  literal,
  operandsOf,
  operation,
  TRUE,
  type Expression,
  type GoOperand,
  type Operator,
  type Value,
} from "../expression.js";
import { goJson } from "../go-json.js";
import { BOOLEAN, KIND, NIL } from "../value-type.js";

const codes = (operands: readonly GoOperand[]) => operands.map(({ code }) => code).join(" ");

export const NOT: Operator = {
  type: BOOLEAN,
  value: (condition) => !isTrue(condition),
  go: (condition) => `not ${condition.code}`,
};

export const ALL: Operator = {
  type: BOOLEAN,
  value: (...conditions) => conditions.every(isTrue),
  go: (...conditions) => `all ${codes(conditions)}`,
};

export const SOME: Operator = {
  type: BOOLEAN,
  value: (...conditions) => conditions.some(isTrue),
  go: (...conditions) => `any ${codes(conditions)}`,
};

/** The first operand that is true, or else the last. */
export const FIRST_TRUE: Operator = {
  value: (...options) => options.find(isTrue) ?? options.at(-1),
  go: (...options) => `or ${codes(options)}`,
};

/** Its operand, for a call that knows more of its type. */
export const AS_IS: Operator = { value: (value) => value, go: ({ code }) => code };

/** Its second operand, for an operator that may fail on it. In Go it is "" unless the first, a test, holds. */
export const GUARDED: Operator = { value: (_, value) => value, go: (_, { code }) => code };

/** An absent text equals "". */
export const SAME_TEXT: Operator = {
  type: BOOLEAN,
  value: (a, b) => (a ?? "") === (b ?? ""),
  go: (a, b) => `eq ${a.text} ${b.text}`,
};

// Go refuses to compare an integer with a float, and Helm reads the numbers in a values file as floats.
export const SAME_JSON: Operator = {
  type: BOOLEAN,
  value: (a, b) => goJson(a) === goJson(b),
  go: (a, b) => `eq (toJson ${a.code}) (toJson ${b.code})`,
};

// The builders below make tests. A test is true or false as in Helm, and need not be a boolean.

export function negation(test: Expression): Expression {
  if (test.node === "literal") return literal(!isTrue(test.value));
  return operandsOf(NOT, test)?.[0] ?? operation(NOT, [test]);
}

export const allOf = (tests: readonly Expression[]) => junction(ALL, tests, true);
export const anyOf = (tests: readonly Expression[]) => junction(SOME, tests, false);

function junction(operator: Operator, tests: readonly Expression[], neutral: boolean): Expression {
  const open = new Map<number, Expression>();
  for (const test of tests.flatMap((one) => operandsOf(operator, one) ?? one)) {
    if (test.node === "literal" && isTrue(test.value) === neutral) continue;
    if (test.node === "literal" || open.has(idOf(negation(test)))) return neutral ? FALSE : TRUE;
    open.set(idOf(test), test);
  }
  const [first = literal(neutral), ...others] = open.values();
  return others.length === 0 ? first : operation(operator, [first, ...others]);
}

function kindTest(holds: (value: Value) => boolean, ...goKinds: string[]): Operator {
  const go = ({ code }: GoOperand) =>
    goKinds.length === 1
      ? `kindIs "${goKinds.join()}" ${code}`
      : `has (kindOf ${code}) (list "${goKinds.join('" "')}")`;
  return { type: BOOLEAN, value: holds, go };
}

/** The test for each kind that Go can tell from the others. */
export const KIND_TESTS: ReadonlyMap<number, Operator> = new Map([
  [NIL, kindTest((value) => value === undefined || value === null, "invalid")],
  [KIND.boolean, kindTest((value) => typeof value === "boolean", "bool")],
  [KIND.number, kindTest((value) => typeof value === "number", "float64", "int64", "int")],
  [KIND.string, kindTest((value) => typeof value === "string", "string")],
  [KIND.list, kindTest(isList, "slice")],
  [KIND.map, kindTest(isMap, "map")],
]);
