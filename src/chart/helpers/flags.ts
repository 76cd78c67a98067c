import { kindOf, typeOf } from "../analysis.js";
import { operandsOf, schemaOf, type Expression } from "../expression.js";
import { JOINED } from "../operators/text.js";
import { hasPlainValues } from "../session.js";
import { branchOn } from "../trace/control.js";
import { append, eachPart } from "../trace/loops.js";
import { distinctEntries, spreadParts } from "../trace/objects.js";
import { born } from "../trace/state.js";
import type { KeyValue } from "../trace/values.js";
import { KIND, NIL } from "../value-type.js";
import { lift } from "../symbolic.js";
import type { Input, Scalar } from "../types.js";
import { isSet, when, type Condition } from "./logic.js";
import { text } from "./text.js";

/** `--name=value` for each value that is set, in the order given. 0 and false are set; "" is not. */
export function flags(values: Readonly<Record<string, Scalar | undefined>>): string[];
export function flags(
  values: Readonly<Record<string, Input<Scalar | undefined>>>,
): Input<string | undefined>[];
export function flags(values: Readonly<Record<string, Input<Scalar | undefined>>>): unknown[] {
  if (!hasPlainValues()) {
    return Object.entries(values).map(([name, value]) => {
      const flag = text`--${name}=${value}`;
      const test = testFor(value);
      return test === true ? flag : when(test, flag);
    });
  }
  const all = born([]);
  eachPart(distinctEntries(spreadParts(values), "object"), (entry) => {
    const { key, value } = entry as KeyValue & { key: string; value: Scalar };
    branchOn(lift(testFor(value)), () => append(all, [text`--${key}=${value}`]));
  });
  return all;
}

function testFor(value: Input<Scalar | undefined>): Condition {
  const expression = lift(value);
  if (isAlwaysSet(expression)) return true;
  return kindOf(expression) === KIND.string ? value : isSet(value);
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
