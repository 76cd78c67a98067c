// The ways between what a chart's code holds, expressions and cdk8s. The casts that make an unknown value look typed
// stay in this file.
import type { Schema } from "../base/schema/schema.js";
import { ChartError } from "../model/chart-error.js";
import { evaluateConstant } from "./evaluate.js";
import { isConstant, operation, type Expression, type Operator } from "./expression.js";
import { hasMarker, markerFor } from "./marker.js";
import { isTraced } from "./session.js";
import { snapshot } from "./trace/built-ins.js";
import { liftOutput } from "./trace/lift.js";
import { isRecord, unknown } from "./trace/values.js";
import type { Scalar } from "./types.js";
import { typeOfSchema, type ValueType } from "./value-type.js";

/** An expression as what a chart's code holds: its value if that is known, and otherwise an Unknown. */
export function toValue(expression: Expression): unknown {
  return isConstant(expression) ? evaluateConstant(expression) : unknown(expression);
}

/** Maps that cdk8s copies key by key, which would take a marker apart. */
const COPIED_BY_CDK8S = new Set(["metadata", "labels", "annotations"]);

/** A copy to give to cdk8s, which later changes to the original do not reach. */
export function lower(input: unknown): unknown {
  return isTraced() ? snapshot(input) : shielded(input, false);
}

/** A copy for a plain run. cdk8s trips over a map with the key `constructor`, so that travels as a marker. */
function shielded(input: unknown, isCopied: boolean): unknown {
  if (Array.isArray(input)) return input.map((item) => shielded(item, false));
  if (!isRecord(input)) return input;
  if (!isCopied && ["constructor", "__proto__"].some((key) => Object.hasOwn(input, key)))
    return markerFor(liftOutput(input));
  return Object.fromEntries(
    Object.entries(input).map(([key, child]) => [key, shielded(child, COPIED_BY_CDK8S.has(key))]),
  );
}

/** A scalar as text that code which knows nothing of unknown values can carry. */
export function marked(input: unknown): string {
  return isKnown(input) || typeof input === "string" ? (input as string) : markerFor(liftOutput(input));
}

/** A text that cannot depend on values. */
export function fixedText(input: unknown, what: string): string {
  if (typeof input === "string" && !hasMarker(input)) return input;
  throw new ChartError(`${what} must be the same text for all values`, "Write it out.");
}

export function isKnown(input: unknown): input is Scalar | undefined {
  if (typeof input === "string") return !hasMarker(input);
  return input === undefined || typeof input === "number" || typeof input === "boolean";
}

/**
 * Applies an operator now if every input is known, and otherwise on each cluster. So one function can spell a name
 * for both a template and a cloud stack.
 */
export function apply(operator: Operator, inputs: readonly unknown[], type?: ValueType): unknown {
  if (inputs.every(isKnown)) return operator.value(...inputs);
  return toValue(operation(operator, inputs.map(liftOutput), type));
}

/** All of a chart's values, for a trace. */
export function unknownValues(schema: Schema): unknown {
  const type = typeOfSchema({ ...schema, type: "object" });
  return unknown({ node: "variable", name: "Values", schema, type });
}
