import { kindOf, typeOf } from "../analysis.js";
import {
  isAbsent,
  operandsOf,
  operation,
  schemaOf,
  TRUE,
  type Expression,
  type Operator,
} from "../expression.js";
import { JOINED } from "../operators/text.js";
import { branchOn } from "../trace/control.js";
import { append, eachPart } from "../trace/loops.js";
import { distinctEntries, spreadParts } from "../trace/objects.js";
import { born } from "../trace/state.js";
import type { KeyValue } from "../trace/values.js";
import { BOOLEAN, KIND, NIL } from "../value-type.js";
import { liftOutput } from "../trace/lift.js";
import type { Scalar } from "../types.js";
import { text } from "./text.js";

/** `--name=value` for each value that is set, in the order given. 0 and false are set; "" is not. */
export function flags(values: Readonly<Record<string, Scalar | undefined>>): string[] {
  const all = born([]);
  eachPart(distinctEntries(spreadParts(values), "object"), (entry) => {
    const { key, value } = entry as KeyValue;
    branchOn(isSet(liftOutput(value)), () => append(all, [text`--${key}=${value}`]));
  });
  return all;
}

const IS_SET: Operator = {
  type: BOOLEAN,
  value: (value) => value !== undefined && value !== "",
  go: (value) => `ne ${value.text} ""`,
};

function isSet(expression: Expression): Expression {
  if (isAlwaysSet(expression)) return TRUE;
  if (isAbsent(expression) || kindOf(expression) === KIND.string) return expression;
  return operation(IS_SET, [expression]);
}

/** Spares the Helm template an `if` that could never be false. */
function isAlwaysSet(expression: Expression): boolean {
  if (expression.node === "literal") return (expression.value ?? "") !== "";
  const { kinds } = typeOf(expression);
  if (kinds & NIL) return false;
  const { pattern, minLength = 0 } = schemaOf(expression) ?? {};
  const isFilled = minLength > 0 || (pattern !== undefined && !new RegExp(pattern, "u").test(""));
  return !(kinds & KIND.string) || isFilled || (operandsOf(JOINED, expression)?.some(isAlwaysSet) ?? false);
}
