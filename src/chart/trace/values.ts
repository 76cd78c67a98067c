// The values that a chart's code holds while it is traced. Anything else is itself.
import { formatPath } from "../../base/json.js";
import { entry } from "../../base/memo.js";
import { asBoolean, cast, choose, eitherTest, isKind, loopOver, typeOf } from "../analysis.js";
import { idOf, literal, valuePathOf, type Expression, type Literal } from "../expression.js";
import { markerFor } from "../marker.js";
import { anyOf, negation } from "../operators/logic.js";
import { concatenate } from "../operators/text.js";
import { COLLECTION, KIND, NIL, typeOfLiteral } from "../value-type.js";
import { facts, state, touch, within, type RouteStep } from "./state.js";

/** A value that is known only on a cluster, or in Helm. */
export class Unknown {
  constructor(readonly expression: Expression) {}

  /** For a constructor that was not rewritten, such as Error's. */
  [Symbol.toPrimitive](): string {
    return markerFor(concatenate([this.expression]));
  }
}

/** The one item of the chart's own list that a search picked. Unlike a copy, it shows and takes changes. */
export class Picked extends Unknown {
  constructor(
    /** Items and segments, of which exactly one exists. */
    readonly candidates: readonly unknown[],
    /** Lifts the item as it is now, which counts as reading all of it. */
    readonly read: () => Expression,
  ) {
    super(literal(undefined));
    const peek = () => {
      const passes = state.passes.splice(0);
      const expression = read();
      state.passes.push(...passes);
      return expression;
    };
    Object.defineProperty(this, "expression", { get: peek });
  }
}

/** An Unknown's expression, for code that uses all of its content. */
export const wholeOf = (value: Unknown) => (value instanceof Picked ? value.read() : value.expression);

/** One of two values of any sort. */
export class Fork {
  /** Present if both are scalars. */
  readonly expression: Expression | undefined;

  constructor(
    readonly test: Expression,
    readonly yes: unknown,
    readonly no: unknown,
    /** `no` is undefined, and stands in for a `yes` that is empty. */
    readonly vanishes = false,
  ) {
    const [first, second] = [scalarOf(yes), scalarOf(no)];
    this.expression = first && second && choose(test, first, second);
  }

  [Symbol.toPrimitive](): string {
    return this.expression ? markerFor(concatenate([this.expression])) : "[object Object]";
  }
}

/** Items of an array, or entries of an object, that exist under a test or once for each round of a loop. */
export class Segment {
  constructor(
    readonly step: Pick<RouteStep, "test" | "loop">,
    readonly parts: readonly unknown[],
  ) {}
}

export const DELETED = Symbol("deleted");

export class KeyValue {
  constructor(
    readonly key: unknown,
    readonly value: unknown,
  ) {}
}

/** All entries of an unknown map. */
export class Merged {
  constructor(readonly source: Expression) {}
}

/** For an object, Map or Set: what happened to it that it cannot hold itself, as KeyValues, Merged and Segments. */
export const logs = new WeakMap<object, readonly unknown[]>();

export function isSymbolic(value: unknown): value is Unknown | Fork {
  return value instanceof Unknown || value instanceof Fork;
}

export function isObject(value: unknown): value is object {
  return (typeof value === "object" && value !== null) || typeof value === "function";
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

export function isLiteral(value: unknown): value is Literal["value"] {
  return (
    value === null || ["string", "boolean", "undefined"].includes(typeof value) || Number.isFinite(value)
  );
}

/** The expression of a value that is certainly a scalar. */
export function scalarOf(value: unknown): Expression | undefined {
  if (value instanceof Unknown)
    return typeOf(value.expression).kinds & COLLECTION ? undefined : value.expression;
  if (value instanceof Fork) return value.expression;
  return isLiteral(value) ? literal(value) : undefined;
}

export function unknown(expression: Expression): unknown {
  return expression.node === "literal" ? expression.value : new Unknown(expression);
}

/** A test as a JavaScript boolean. */
export const boolean = (test: Expression) => unknown(asBoolean(facts().simplify(test)));

export function same(a: unknown, b: unknown): boolean {
  if (a instanceof Unknown && b instanceof Unknown) return idOf(a.expression) === idOf(b.expression);
  return Object.is(a, b);
}

export function fork(test: Expression, yes: unknown, no: unknown): unknown {
  if (test.node === "literal") return test.value ? yes : no;
  if (same(yes, no)) return yes;
  const isBoolean = (value: unknown) => kindsOf(value, false) === KIND.boolean;
  if (isBoolean(yes) && isBoolean(no)) return unknown(asBoolean(eitherTest(test, truthOf(yes), truthOf(no))));
  // `a?.b`, and `a` where it is present: a member of nil is nil already.
  const [absent, present, whenAbsent] = no === undefined ? [no, yes, negation(test)] : [yes, no, test];
  if (absent === undefined && present instanceof Unknown && isNilWhen(present.expression, whenAbsent))
    return present;
  return new Fork(test, yes, no);
}

function isNilWhen(expression: Expression, test: Expression): boolean {
  if (typeOf(expression).kinds & KIND.null) return false;
  if (idOf(isKind(expression, NIL)) === idOf(test)) return true;
  return expression.node === "member" && isNilWhen(expression.of, test);
}

/** A value without the choices that the route has decided. */
export function settle(value: unknown): unknown {
  if (value instanceof Fork) {
    const test = facts().simplify(value.test);
    return test.node === "literal" ? settle(test.value ? value.yes : value.no) : value;
  }
  if (!(value instanceof Unknown)) return value;
  const kinds = facts().kindsOf(value.expression);
  return kinds === KIND.undefined ? undefined : kinds === KIND.null ? null : value;
}

/** As `settle`, and a choice between scalars becomes one Unknown. */
export function flatten(value: unknown): unknown {
  const settled = settle(value);
  return settled instanceof Fork && settled.expression ? new Unknown(settled.expression) : settled;
}

/** The kinds that a value may have, here or anywhere. A function counts as a map. */
export function kindsOf(value: unknown, here = true): number {
  const expression = isSymbolic(value) ? value.expression : undefined;
  if (expression) return here ? facts().kindsOf(expression) : typeOf(expression).kinds;
  if (value instanceof Fork) return kindsOf(value.yes, here) | kindsOf(value.no, here);
  if (typeof value === "number") return KIND.number;
  return isLiteral(value) ? typeOfLiteral(value).kinds : Array.isArray(value) ? KIND.list : KIND.map;
}

/** Makes a test of a value from a test of each thing that it may be. */
export function testEach(value: unknown, test: (leaf: unknown) => Expression): Expression {
  const tests = new Map<Fork, Expression>();
  const visit = (part: unknown): Expression => {
    if (!(part instanceof Fork)) return test(part);
    return entry(tests, part, () => eitherTest(part.test, visit(part.yes), visit(part.no)));
  };
  return visit(value);
}

/** JavaScript's truth, in which an empty list or map is true. */
export function truthOf(value: unknown): Expression {
  return testEach(value, (leaf) => {
    if (!(leaf instanceof Unknown)) return literal(Boolean(leaf));
    const { expression } = leaf;
    const isScalar = typeOf(expression).kinds & ~COLLECTION & ~NIL;
    return isScalar ? anyOf([expression, isKind(expression, COLLECTION)]) : negation(isKind(expression, NIL));
  });
}

/** The test that a value is of one of some kinds. It cannot tell null from undefined in an Unknown. */
export function hasKind(value: unknown, kinds: number): Expression {
  return testEach(value, (leaf) =>
    leaf instanceof Unknown ? isKind(leaf.expression, kinds) : literal((kindsOf(leaf) & kinds) !== 0),
  );
}

/** All items of an unknown list, as a part of an array. */
export function segmentOver(list: Expression): Segment {
  const loop = loopOver(cast(list, KIND.list));
  return new Segment({ loop }, [new Unknown(loop.item)]);
}

/** The list that a segment stands for, if it holds just that list's items. */
export function listBehind(part: unknown): Expression | undefined {
  if (!(part instanceof Segment) || part.parts.length !== 1) return undefined;
  const [{ loop }, [item]] = [part.step, part.parts];
  const isWhole = loop && item instanceof Unknown && item.expression === loop.item;
  return isWhole && typeOf(loop.over).kinds === KIND.list ? loop.over : undefined;
}

/** Parts as they are here: a segment whose test is decided, or whose round this is, is opened or dropped. */
export function visible(parts: readonly unknown[]): readonly unknown[] {
  if (!parts.some((part) => part instanceof Segment)) return parts;
  return parts.flatMap((part) => {
    if (!(part instanceof Segment)) return [part];
    const test = part.step.test && facts().simplify(part.step.test);
    const isOpen = test
      ? test.node === "literal" && test.value
      : state.route.includes(part.step as RouteStep);
    if (isOpen) return visible(part.parts);
    return test?.node === "literal" ? [] : [part];
  });
}

/** An array's items and segments. */
export function partsOfArray(array: readonly unknown[]): readonly unknown[] {
  touch("reads", array);
  return visible(array);
}

/** An object's entries, in the order in which they were set. */
export function partsOfObject(object: object): readonly unknown[] {
  touch("reads", object);
  const own: [unknown, unknown][] =
    object instanceof Map || object instanceof Set ? [...object.entries()] : Object.entries(object);
  return [...own.map(([key, value]) => new KeyValue(key, value)), ...visible(logs.get(object) ?? [])];
}

/** Parts with more at their end, inside the segments of some steps. */
export function appended(
  parts: readonly unknown[],
  steps: readonly RouteStep[],
  added: readonly unknown[],
): unknown[] {
  const [step, ...deeper] = steps;
  if (step === undefined) return [...parts, ...added];
  const last = parts.at(-1);
  const continues = last instanceof Segment && last.step === step;
  return [
    ...(continues ? parts.slice(0, -1) : parts),
    new Segment(step, appended(continues ? last.parts : [], deeper, added)),
  ];
}

function sameParts(a: unknown, b: unknown): boolean {
  if (a instanceof KeyValue && b instanceof KeyValue) return same(a.key, b.key) && same(a.value, b.value);
  if (a instanceof Merged && b instanceof Merged) return idOf(a.source) === idOf(b.source);
  if (!(a instanceof Segment && b instanceof Segment) || a === b) return same(a, b);
  const [first, second] = [a.step.test, b.step.test];
  const alike = first && second ? idOf(first) === idOf(second) : a.step.loop === b.step.loop;
  return (
    alike &&
    a.parts.length === b.parts.length &&
    a.parts.every((part, index) => sameParts(part, b.parts[index]))
  );
}

/** The parts of one of two arrays or objects. What both start with stays outside the test. */
export function eitherParts(test: Expression, yes: readonly unknown[], no: readonly unknown[]): unknown[] {
  let shared = 0;
  while (shared < Math.min(yes.length, no.length) && sameParts(yes[shared], no[shared])) shared++;
  const rest = (when: Expression, parts: readonly unknown[]) =>
    parts.length > shared ? [new Segment({ test: when }, parts.slice(shared))] : [];
  return [...yes.slice(0, shared), ...rest(test, yes), ...rest(negation(test), no)];
}

/** The parts of a choice between two arrays or objects. `partsOf` sees each side under its own test. */
export function partsOfFork(
  { test, yes, no }: Fork,
  partsOf: (side: unknown) => readonly unknown[],
): unknown[] {
  const side = (holds: Expression, value: unknown) =>
    within([...state.route, { test: holds, facts: facts().assume(holds) }], () => partsOf(value));
  return eitherParts(test, side(test, yes), side(negation(test), no));
}

/** How a message speaks of a value. */
export function describe(value: unknown): string {
  const expression = value instanceof Unknown ? value.expression : undefined;
  const path = expression && valuePathOf(expression);
  if (path) return formatPath(["values", ...path]);
  return expression?.node === "member" ? `the ${expression.key} of a value` : "a value";
}
