import { schemaOf, typeOf, type Expression } from "../expression.js";
import { JOINED } from "../marker.js";
import { lift } from "../symbolic.js";
import type { Input, Scalar } from "../types.js";
import { isSet, when } from "./logic.js";
import { text } from "./text.js";

/** `--name=value` for each value that is set, in the order given. 0 and false are set; "" is not. */
export function flags(
  values: Readonly<Record<string, Input<Scalar | undefined>>>,
): Input<string | undefined>[] {
  return Object.entries(values).map(([name, value]) => {
    const flag = text`--${name}=${value}`;
    const expression = lift(value);
    if (isAlwaysSet(expression)) return flag;
    return when(typeOf(expression) === "string" ? value : isSet(value), flag);
  });
}

/** Spares the Helm template an `if` that could never be false. */
function isAlwaysSet(expression: Expression): boolean {
  if (expression.node === "literal") return expression.value !== undefined && expression.value !== "";
  if (expression.node === "call") {
    const { operator, operands } = expression;
    return (
      operator.type === "number" ||
      operator.type === "boolean" ||
      (operator === JOINED && operands.some(isAlwaysSet))
    );
  }
  if (expression.node !== "member") return expression.node === "variable" && expression.name !== "item";
  const { pattern, minLength = 0 } = schemaOf(expression) ?? {};
  const filled =
    ["number", "boolean", "object"].includes(typeOf(expression) ?? "") ||
    minLength > 0 ||
    (pattern !== undefined && !new RegExp(pattern, "u").test(""));
  return expression.required && filled && isAlwaysSet(expression.of);
}
