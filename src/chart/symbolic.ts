// References: the proxies that a `defineChart` chart holds, and the ways between them, expressions and cdk8s.
// The casts that make them look typed all stay in this file.
import { formatPath, put } from "../base/json.js";
import { childOf, shapeOf, type Schema } from "../base/schema/schema.js";
import { compareText, suggest } from "../base/text.js";
import { LOST_BY_HELM } from "../config/normalize.js";
import { ChartError } from "../model/chart-error.js";
import {
  ABSENT,
  isAbsent,
  schemaOf,
  isConstant,
  operation,
  valuePathOf,
  type Expression,
  type Field,
  type Member,
  type Operator,
  type Spread,
  type Value,
} from "./expression.js";
import { owe, settle, type Debt } from "./ledger.js";
import { hasMarker, markerFor, misplacedSpread, readMarkers } from "./marker.js";
import { kindOf } from "./analysis.js";
import { evaluateConstant } from "./evaluate.js";
import { FIRST_TRUE } from "./operators/logic.js";
import { concatenate } from "./operators/text.js";
import { hasPlainValues, isTraced } from "./session.js";
import { snapshot } from "./trace/built-ins.js";
import { liftOutput } from "./trace/lift.js";
import { unknown } from "./trace/values.js";
import { KIND, typeOfSchema, type ValueType } from "./value-type.js";
import type { Input, Ref, Scalar } from "./types.js";

const references = new WeakMap<
  object,
  { readonly expression: Expression; readonly debt: Debt | undefined }
>();

/** An expression as what the running chart holds for one. */
export function reference<T>(expression: Expression, { mayGoUnused = false } = {}): Ref<T> {
  if (hasPlainValues())
    return (isConstant(expression) ? evaluateConstant(expression) : unknown(expression)) as Ref<T>;
  const debt = mayGoUnused ? undefined : owe(expression, "reference");
  const use = () => (settle(debt), expression);
  const proxy = new Proxy(
    {},
    {
      get(_, key) {
        if (key === Symbol.iterator) return () => [reference({ node: "spread", of: use() })].values();
        if (key === Symbol.toPrimitive) return (hint: string) => toPrimitive(use(), hint);
        if (typeof key === "symbol") return undefined;
        return hasMarker(key) ? key : reference(member(use(), key));
      },
      has: (_, key) => typeof key === "string" && childOf(schemaOf(expression), key) !== false,
      // `{ ...map }` copies this one key, and `lift` turns it back into a spread.
      ownKeys: () => [markerFor({ node: "spread", of: use() })],
      getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
      set() {
        throw new ChartError(
          "a chart cannot change its values",
          "Build a new object with { ...values.x, key }.",
        );
      },
    },
  );
  references.set(proxy, { expression, debt });
  return proxy as Ref<T>;
}

function toPrimitive(expression: Expression, hint: string): string {
  if (expression.node === "spread") throw misplacedSpread();
  if (hint === "string") return markerFor(concatenate([expression]));
  const remedy = "It is not known yet. Use text`…`, equals() or greaterThan().";
  throw new ChartError(`${nameOf(expression)} is used with a JavaScript operator`, remedy);
}

function member(of: Expression, key: string): Member {
  if (of.node === "spread") throw misplacedSpread();
  const parent = shapeOf(schemaOf(of), "object");
  const schema = childOf(parent, key);
  if (key === "toJSON") {
    throw new ChartError(`${nameOf(of)} is given to JSON.stringify`, "Use json().");
  }
  if (![KIND.map, undefined].includes(kindOf(of) as typeof KIND.map)) {
    const remedy =
      "It is not known yet, so it has no methods. Use helpers such as each(), join() and startsWith().";
    throw new ChartError(`${nameOf(of)} has no member "${key}"`, remedy);
  }
  if (schema === false) {
    throw new ChartError(
      `${nameOf(of)} has no key "${key}"`,
      suggest(key, Object.keys(parent?.properties ?? {})),
    );
  }
  return { node: "member", of, key, schema };
}

function nameOf(expression: Expression): string {
  const path = valuePathOf(expression);
  return path ? formatPath(["values", ...path]) : "a reference";
}

function isLiteralObject(value: unknown): value is Readonly<Record<string, unknown>> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

function expressionOf(input: unknown): Expression | undefined {
  const known = typeof input === "object" && input !== null ? references.get(input) : undefined;
  settle(known?.debt);
  return known?.expression;
}

/** Turns what a chart wrote, or what cdk8s made of it, into an expression. */
export function lift(input: unknown, options: LiftOptions = {}): Expression {
  if (hasPlainValues()) return liftOutput(input);
  const expression = liftPart(input, options);
  if (expression.node === "spread") throw misplacedSpread();
  return expression;
}

interface LiftOptions {
  /**
   * For what cdk8s made, whose order of keys depends on the environment. `lower` gives it only maps whose spread
   * comes first, so that is where it goes back.
   */
  readonly sorted?: boolean;
}

function liftPart(input: unknown, options: LiftOptions): Expression {
  if (input === undefined || input === null) return ABSENT;
  if (typeof input === "boolean" || (typeof input === "number" && Number.isFinite(input))) {
    return { node: "literal", value: input };
  }
  if (typeof input === "string") {
    if (!LOST_BY_HELM.test(input)) return readMarkers(input);
    throw new ChartError(`${JSON.stringify(input)} holds a control character that Helm loses`, "Remove it.");
  }
  const expression = expressionOf(input);
  if (expression) return expression;
  if (Array.isArray(input)) {
    return {
      node: "list",
      nil: "skipped",
      parts: input.map((item) => liftPart(item, options)).filter((part) => !isAbsent(part)),
    };
  }
  if (!isLiteralObject(input)) {
    throw new ChartError(
      "a manifest can hold only JSON data",
      "Convert NaN, functions and class instances first.",
    );
  }
  const entries = Object.entries(input);
  if (options.sorted) entries.sort(([a], [b]) => compareText(a, b));
  const parts = entries.flatMap(([name, child]): (Field | Spread)[] => {
    const key = readMarkers(name);
    if (key.node === "spread") return [key];
    const value = lift(child, options);
    return isAbsent(value) ? [] : [{ node: "field", key, value }];
  });
  if (options.sorted) parts.sort((a, b) => Number(b.node === "spread") - Number(a.node === "spread"));
  const [only] = parts;
  return parts.length === 1 && only?.node === "spread" && only.of.node === "map"
    ? only.of
    : { node: "map", nil: "skipped", parts };
}

/** Maps that cdk8s copies key by key, which would take a marker apart. */
const COPIED_BY_CDK8S = new Set(["metadata", "labels", "annotations"]);

/** Replaces references with markers, which cdk8s constructs carry through as if they were plain values. */
export function lower<T>(input: Input<T>): T {
  if (!hasPlainValues()) return lowerPart(input, false) as T;
  return (isTraced() ? snapshot(input) : shielded(input, false)) as T;
}

/** A copy for a plain run. cdk8s trips over a map with the key `constructor`, so that travels as a marker. */
function shielded(input: unknown, isCopied: boolean): unknown {
  if (Array.isArray(input)) return input.map((item) => shielded(item, false));
  if (!isLiteralObject(input)) return input;
  if (!isCopied && ["constructor", "__proto__"].some((key) => Object.hasOwn(input, key)))
    return markerFor(lift(input));
  return Object.fromEntries(
    Object.entries(input).map(([key, child]) => [key, shielded(child, COPIED_BY_CDK8S.has(key))]),
  );
}

/** A scalar as text that code which knows nothing of references or unknown values can carry. */
export function marked(input: unknown): string {
  return isKnown(input) || typeof input === "string" ? (input as string) : markerFor(lift(input));
}

/** A text that cannot depend on values. */
export function fixedText(input: unknown, what: string): string {
  if (typeof input === "string" && !hasMarker(input)) return input;
  throw new ChartError(`${what} must be the same text for all values`, "Write it out.");
}

export const isReference = (input: unknown) =>
  typeof input === "object" && input !== null && references.has(input);

/** The list behind what `...list` gives in an array. */
export function spreadBehind(input: unknown): unknown {
  const isSpread = isReference(input) && references.get(input as object)?.expression.node === "spread";
  const spread = isSpread ? expressionOf(input) : undefined;
  return spread?.node === "spread" ? reference(spread.of) : undefined;
}

function lowerPart(input: unknown, asMap: boolean): unknown {
  const spread = (of: Expression) => {
    const marker = markerFor({ node: "spread", of });
    return { [marker]: marker };
  };
  const expression = expressionOf(input);
  if (expression)
    return asMap && kindOf(expression) !== KIND.string ? spread(expression) : markerFor(expression);
  if (Array.isArray(input))
    return input.filter((item) => item !== undefined).map((item) => lowerPart(item, false));
  if (!isLiteralObject(input)) return input;

  const entries = Object.entries(input);
  if (entries.slice(1).some(([key, value]) => key === value && hasMarker(key))) return spread(lift(input));
  const lowered: Record<string, unknown> = {};
  for (const [key, value] of entries) put(lowered, key, lowerPart(value, COPIED_BY_CDK8S.has(key)));
  return lowered;
}

function isKnown(input: unknown): input is Scalar | undefined {
  if (typeof input === "string") return !hasMarker(input);
  return input === undefined || typeof input === "number" || typeof input === "boolean";
}

/**
 * Applies an operator now if every input is known, and otherwise on each cluster. A plain value does all that
 * a reference does, so one function can spell a name for both a template and a cloud stack.
 */
export function apply<T>(operator: Operator, inputs: readonly unknown[], type?: ValueType): Ref<T> {
  if (inputs.every(isKnown)) return known(operator.value(...inputs));
  const call = operation(
    operator,
    inputs.map((input) => lift(input)),
    type,
  );
  const isList = operator.type?.kinds === KIND.list || operator === FIRST_TRUE;
  return isConstant(call) && !isList ? known(evaluateConstant(call)) : reference(call);
}

/** As `apply`, for helpers that build their own expression. */
export function applyOr<T>(
  inputs: readonly unknown[],
  now: (...values: Value[]) => Value,
  later: () => Expression,
): Ref<T> {
  return inputs.every(isKnown) ? known(now(...inputs)) : reference(later());
}

function known<T>(value: Value): Ref<T> {
  return value as unknown as Ref<T>;
}

/**
 * The plain value of a helper's result, for `derive` and `cloud`, where every input is plain.
 * @deprecated For `defineChart`. In `chart`, leave it out.
 */
export function constant<T extends Scalar>(input: Input<T>): T {
  if (isKnown(input)) return input as T;
  throw new ChartError("constant() is given a reference", "Call it only on results of plain inputs.");
}

/** A reference to all of a chart's values. */
export function valuesReference<T>(schema: Schema): Ref<T> {
  return reference({
    node: "variable",
    name: "Values",
    schema,
    type: typeOfSchema({ ...schema, type: "object" }),
  });
}
