// From what traced code holds to an expression.
import { escapeCodeUnit } from "../../base/text.js";
import { LOST_BY_HELM } from "../../config/normalize.js";
import { ChartError } from "../../model/chart-error.js";
import { cast, choose, NO_FACTS, typeOf } from "../analysis.js";
import {
  ABSENT,
  givenNames,
  isAbsent,
  isCallOf,
  type Loop,
  literal,
  operation,
  serialOf,
  type Expression,
  type Operator,
  type Part,
  type Value,
} from "../expression.js";
import { isMarker, readMarkers } from "../marker.js";
import { PRUNE } from "../operators/documents.js";
import { AS_IS, negation } from "../operators/logic.js";
import { concatenate } from "../operators/text.js";
import { isTraced } from "../session.js";
import { COLLECTION, itemType, KIND, NIL, OPAQUE, someType, type ValueType } from "../value-type.js";
import { birthOf, facts, state, within } from "./state.js";
import {
  KeyValue,
  DELETED,
  eitherParts,
  Fork,
  isLiteral,
  isObject,
  isRecord,
  listBehind,
  Merged,
  partsOfArray,
  partsOfObject,
  Segment,
  settle,
  unknown,
  Unknown,
  visible,
  wholeOf,
} from "./values.js";
import { noteCopy, refuseOutdated } from "./copies.js";

/** The field by which a lifted instance is still told from others. */
export const IDENTITY = "(identity)";

export function identityOf(instance: object): Expression {
  const rounds = birthOf(instance).flatMap(({ loop }) => (loop ? [literal("/"), loop.key] : []));
  return concatenate([literal(serialOf(instance)), ...rounds]);
}

/** What the chart's author called a list or an object. */
export const objectNames = new WeakMap<object, string>();

/** Instances that are never looked into, because they lead to the whole tree of constructs. */
export const sealed = new WeakSet<object>();

const notJson = () =>
  new ChartError("a manifest can hold only JSON data", "Convert NaN, functions and class instances first.");

class Lifter {
  private readonly open = new Set<object>();
  private readonly loops = new Set(state.route.map(({ loop }) => loop));

  constructor(private readonly nil: "kept" | "dropped") {}

  value(input: unknown): Expression {
    const value = settle(input);
    if (value instanceof Unknown) return this.nil === "kept" ? wholeOf(value) : pruned(wholeOf(value));
    if (value instanceof Fork) return value.expression ?? this.fork(value);
    if (typeof value === "string") return liftText(value);
    if (isLiteral(value)) return literal(value);
    if (!isObject(value)) throw notJson();
    const isPlain = (isRecord(value) || Array.isArray(value)) && !this.open.has(value);
    if (!isPlain && this.nil === "dropped") throw notJson();
    if (
      !isPlain &&
      (typeof value === "function" || sealed.has(value) || this.open.has(value) || Symbol.iterator in value)
    )
      return { node: "map", nil: "kept", parts: [], prototype: OPAQUE };

    this.open.add(value);
    const lifted = Array.isArray(value) ? this.list(partsOfArray(value)) : this.map(fieldsOf(value));
    this.open.delete(value);
    const name = objectNames.get(value);
    if (name !== undefined && "parts" in lifted) givenNames.set(lifted, name);
    if (this.nil === "kept" && (lifted.node === "map" || lifted.node === "list")) noteCopy(value, lifted);
    if (isPlain || lifted.node !== "map") return lifted;
    const identity: Part = { node: "field", key: literal(IDENTITY), value: identityOf(value) };
    const prototype = Object.getPrototypeOf(value) as object;
    const instance = { ...lifted, parts: [...lifted.parts, identity], prototype };
    noteCopy(value, instance);
    return instance;
  }

  private fork(value: Fork): Expression {
    const { test, yes, no } = value;
    // A list or map that grew by one test after another would otherwise double with each.
    for (const kind of ["list", "map"] as const) {
      const parts = (yes instanceof Fork || no instanceof Fork) && partsOfAll(value, kind);
      if (parts) return this[kind](parts);
    }
    return choose(
      test,
      under(test, () => this.value(yes)),
      under(negation(test), () => this.value(no)),
    );
  }

  list(parts: readonly unknown[]): Expression {
    const lifted = this.parts(parts, "list").filter((part) => this.nil === "kept" || !isAbsent(part));
    const [only] = lifted;
    const isWhole = only?.node === "spread" && lifted.length === 1;
    if (isWhole && (this.nil === "kept" || !(itemType(typeOf(only.of)).kinds & NIL))) return only.of;
    return { node: "list", nil: this.nil, parts: lifted };
  }

  map(parts: readonly unknown[]): Expression {
    const lifted = this.parts(parts, "map");
    const [only] = lifted;
    const isWhole = only?.node === "spread" && lifted.length === 1;
    if (isWhole && (this.nil === "kept" || !isCallOf(AS_IS, only.of))) return cast(only.of, KIND.map);
    const isSimple = parts.every((part) => part instanceof KeyValue && typeof part.key === "string");
    const keys = new Set(parts.map((part) => part instanceof KeyValue && part.key));
    const isNeeded = (part: Part) => part.node !== "field" || !isAbsent(part.value ?? ABSENT);
    const canDrop = this.nil === "dropped" && isSimple && keys.size === parts.length;
    return { node: "map", nil: this.nil, parts: canDrop ? lifted.filter(isNeeded) : lifted };
  }

  parts(parts: readonly unknown[], node: "list" | "map"): Part[] {
    return visible(parts).map((part): Part => {
      const whole = part instanceof Merged ? part.source : listBehind(part);
      if (whole) return { node: "spread", of: this.value(new Unknown(whole)) };
      if (part instanceof KeyValue) {
        const value = part.value === DELETED ? undefined : this.value(part.value);
        return { node: "field", key: this.value(part.key), value };
      }
      if (!(part instanceof Segment)) return this.value(part);
      const { test = ABSENT, loop } = part.step;
      if (loop) return this.rounds(loop, part.parts, node);
      return { node: "when", test, parts: under(test, () => this.parts(part.parts, node)) };
    });
  }

  private rounds(loop: Loop, parts: readonly unknown[], node: "list" | "map"): Part {
    const lift = (): Part => ({ node: "each", loop, parts: this.parts(parts, node) });
    if (!this.loops.has(loop)) {
      this.loops.add(loop);
      const each = lift();
      this.loops.delete(loop);
      return each;
    }
    // Inside a round of the same loop, what is known of that round's item must not be applied to these rounds.
    const each = within([...state.route, { facts: NO_FACTS }], lift);
    const all = { node, nil: node === "map" ? "kept" : this.nil, parts: [each] };
    return { node: "spread", of: operation(AS_IS, [all], typeOf(all)) };
  }
}

/** An error's message and cause are not enumerable, and must be copied all the same. */
function fieldsOf(object: object): readonly unknown[] {
  const hidden = object instanceof Error ? ["message", "cause"] : [];
  const present = hidden.filter((key) => Object.hasOwn(object, key));
  return [...present.map((key) => new KeyValue(key, Reflect.get(object, key))), ...partsOfObject(object)];
}

function under<Result>(test: Expression, run: () => Result): Result {
  return within([...state.route, { facts: facts().assume(test) }], run);
}

function partsOfAll(value: unknown, kind: "list" | "map"): readonly unknown[] | undefined {
  if (value instanceof Fork) {
    const yes = partsOfAll(value.yes, kind);
    const no = yes && partsOfAll(value.no, kind);
    return yes && no && eitherParts(value.test, yes, no);
  }
  if (kind === "list") return Array.isArray(value) ? partsOfArray(value) : undefined;
  return isRecord(value) ? partsOfObject(value) : undefined;
}

function liftText(text: string): Expression {
  const [lost] = LOST_BY_HELM.exec(text) ?? [];
  if (lost !== undefined)
    throw new ChartError(
      `a text holds the character ${escapeCodeUnit(lost)}, which Helm cannot write`,
      "Remove it.",
    );
  return isTraced() || isMarker(text) ? readMarkers(text) : literal(text);
}

/** What went through a loop's variable or a search keeps its nil, which a manifest must lose. */
function pruned(expression: Expression): Expression {
  const type = typeOf(expression);
  if (type.kinds & COLLECTION) refuseOutdated(expression);
  if (someType(type, ({ prototype }) => prototype !== undefined)) throw notJson();
  if (expression.node === "map" || expression.node === "list")
    if (expression.nil !== "kept") return expression;
  const holdsNil = ({ item, built, fields = {}, rest }: ValueType) =>
    [item, ...(built ? [rest, ...Object.values(fields)] : [])].some((inside) => inside && inside.kinds & NIL);
  return someType(type, holdsNil) ? operation(PRUNE, [expression], type) : expression;
}

/** A value as it is in JavaScript, for further computing. */
export const liftData = (value: unknown) => new Lifter("kept").value(value);

/** A value as it is in a manifest, where null and undefined leave their field or item out. */
export const liftOutput = (value: unknown) => new Lifter("dropped").value(value);

export const liftItems = (parts: readonly unknown[]) => new Lifter("kept").list(parts);
export const liftEntries = (parts: readonly unknown[]) => new Lifter("kept").map(parts);

/** Applies an operator now if every input is known, and otherwise on each cluster. */
export function compute(operator: Operator, inputs: readonly unknown[], type?: ValueType): unknown {
  const operands = inputs.map(liftData);
  const values = operands.flatMap((operand): Value[] => (operand.node === "literal" ? [operand.value] : []));
  return values.length === operands.length
    ? operator.value(...values)
    : unknown(operation(operator, operands, type));
}
