import { evaluate, type Scope } from "../chart/evaluate.js";
import { isTrue, valuePathOf, valuePathsIn, type Expression } from "../chart/expression.js";
import { isList, valueAt, type Path } from "../data/json.js";

/** The values that made the field at `path` of a rendered object. None if the chart itself wrote it. */
export function valuesBehind(expression: Expression, path: Path, scope: Scope): Path[] {
  const reference = valuePathOf(expression);
  if (reference) return [[...reference, ...path]];
  const [step, ...rest] = path;

  switch (expression.node) {
    case "choice":
      return valuesBehind(
        isTrue(evaluate(expression.test, scope)) ? expression.yes : expression.no,
        path,
        scope,
      );
    case "map": {
      if (step === undefined) return [];
      const part = expression.parts.findLast((part) =>
        part.node === "field"
          ? evaluate(part.key, scope) === step && evaluate(part.value, scope) !== undefined
          : valueAt(evaluate(part, scope), [step]) !== undefined,
      );
      if (part === undefined) return [];
      return part.node === "field"
        ? valuesBehind(part.value, rest, scope)
        : valuesBehind(part.of, path, scope);
    }
    case "list": {
      let index = Number(step);
      for (const part of expression.parts) {
        const value = evaluate(part, scope);
        const length =
          part.node === "spread" ? (isList(value) ? value.length : 0) : Number(value !== undefined);
        if (index < length) {
          return part.node === "spread"
            ? valuesBehind(part.of, [index, ...rest], scope)
            : valuesBehind(part, rest, scope);
        }
        index -= length;
      }
      return [];
    }
    default:
      return valuePathsIn(expression);
  }
}
