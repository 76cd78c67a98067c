// What rewritten code calls in place of JavaScript's own operators and statements.
import type { Position } from "../../base/problem.js";
import { cast, isKind, kindOf, typeOf } from "../analysis.js";
import { idOf, TRUE, type Expression } from "../expression.js";
import { negation } from "../operators/logic.js";
import { isTraced } from "../session.js";
import { COLLECTION, KIND, NIL, OPAQUE } from "../value-type.js";
import { call, construct, invoke, isRewritten } from "./calls.js";
import { strictlyEqual } from "./compare.js";
import { block, branch, branchOn, jump, split, splitForks, tryCatch, tryFinally } from "./control.js";
import { countTo, forOf, itemsOf, mapEntryParts, slice } from "./lists.js";
import { Cell, readCell, writeCell } from "./loops.js";
import { giveName, noteParameters, recorded } from "./naming.js";
import { add, divide, isGreater, multiply, remainder, round, subtract, toNumber } from "./numbers.js";
import { combine, distinctEntries, hasProperty, mapValues, objectOf, omit, spreadParts } from "./objects.js";
import { watchEnvironment } from "./outside.js";
import { get, propertyKey, set } from "./properties.js";
import { along, born, facts, onUndo, state, unsupported } from "./state.js";
import { concat, sortsBefore } from "./text.js";
import {
  KeyValue,
  boolean,
  DELETED,
  flatten,
  Fork,
  hasKind,
  isRecord,
  partsOfObject,
  isObject,
  isSymbolic,
  kindsOf,
  same,
  settle,
  truthOf,
  Unknown,
} from "./values.js";

type Thunk = () => unknown;

/** Runs code on two operands, each of which it gets with kinds that `isSimple` takes, or with one kind. */
function byKinds(
  a: unknown,
  b: unknown,
  isSimple: (kinds: number) => boolean,
  run: (a: unknown, b: unknown) => unknown,
) {
  const each = (value: unknown, next: (leaf: unknown) => unknown) =>
    isSimple(kindsOf(flatten(value))) ? next(flatten(value)) : split(value, next);
  return each(a, (left) => each(b, (right) => run(left, right)));
}

const isTextual = (value: unknown) => (kindsOf(value) & (KIND.string | COLLECTION)) !== 0;
const isOneSort = (kinds: number) => kinds === KIND.string || !(kinds & (KIND.string | COLLECTION));

function plus(a: unknown, b: unknown): unknown {
  if (kindsOf(a) === KIND.string || kindsOf(b) === KIND.string) return concat(a, b);
  return byKinds(a, b, isOneSort, (left, right) =>
    isTextual(left) || isTextual(right) ? concat(left, right) : add(left, right),
  );
}

/** `a < b`, or with `orEqual` `a <= b`. */
function less(a: unknown, b: unknown, orEqual: boolean): unknown {
  return byKinds(
    a,
    b,
    (kinds) => kinds === KIND.string || kinds === KIND.number,
    (left, right) => {
      const isNaN = (value: unknown) => !isSymbolic(value) && Number.isNaN(Number(value));
      const areTexts = isTextual(left) && isTextual(right);
      if (!areTexts && (isNaN(left) || isNaN(right))) return false;
      if (right === Infinity || left === -Infinity) return true;
      const before = (x: unknown, y: unknown): Expression => (areTexts ? sortsBefore(x, y) : isGreater(y, x));
      return boolean(orEqual ? negation(before(right, left)) : before(left, right));
    },
  );
}

function looselyEqual(a: unknown, b: unknown): unknown {
  if (!isSymbolic(b) && (b ?? undefined) === undefined) return boolean(hasKind(a, NIL));
  if (!isSymbolic(a) && (a ?? undefined) === undefined) return boolean(hasKind(b, NIL));
  const kinds = (kindsOf(a) | kindsOf(b)) & ~NIL;
  if (kinds & (kinds - 1)) throw unsupported("== between different types", "Use ===.");
  return branchOn(
    hasKind(a, NIL),
    () => boolean(hasKind(b, NIL)),
    () => boolean(strictlyEqual(a, b)),
  );
}

const not = (value: unknown) => boolean(negation(truthOf(value)));

function isInstance(value: unknown, type: unknown): unknown {
  return split(value, (leaf) => {
    if (!(leaf instanceof Unknown)) return leaf instanceof (type as typeof Object);
    const { prototype = Object.prototype } = typeOf(leaf.expression);
    if (prototype === OPAQUE && type !== Object && type !== Array)
      throw unsupported(
        "instanceof on one of several classes that a loop or a search over values picked",
        "Test it inside the loop, or give the classes a field that tells them apart.",
      );
    const sample: unknown =
      kindsOf(leaf) === KIND.list ? [] : kindsOf(leaf) === KIND.map ? Object.create(prototype) : 0;
    return sample instanceof (type as typeof Object);
  });
}

const BINARY: Readonly<Record<string, (a: unknown, b: unknown) => unknown>> = {
  "+": plus,
  "-": subtract,
  "*": multiply,
  "/": divide,
  "%": remainder,
  "===": (a, b) => boolean(strictlyEqual(a, b)),
  "!==": (a, b) => boolean(negation(strictlyEqual(a, b))),
  "==": looselyEqual,
  "!=": (a, b) => not(looselyEqual(a, b)),
  "<": (a, b) => less(a, b, false),
  "<=": (a, b) => less(a, b, true),
  ">": (a, b) => less(b, a, false),
  ">=": (a, b) => less(b, a, true),
  in: (key, object) => hasProperty(object, propertyKey(key), false),
  instanceof: isInstance,
};

const TYPE_NAMES = new Map<number, string>([
  [KIND.boolean, "boolean"],
  [KIND.number, "number"],
  [KIND.string, "string"],
]);

const UNARY: Readonly<Record<string, (value: unknown) => unknown>> = {
  "!": not,
  "-": (value) => subtract(0, value),
  "+": toNumber,
  typeof: (value) =>
    split(value, (leaf) => {
      if (!(leaf instanceof Unknown)) return typeof leaf;
      if (kindsOf(leaf) & NIL)
        return branchOn(
          strictlyEqual(leaf, undefined),
          () => "undefined",
          () => "object",
        );
      return TYPE_NAMES.get(kindsOf(leaf)) ?? "object";
    }),
};

function operatorError(operator: string): never {
  throw unsupported(`the operator ${operator} on values`, "Use +, -, *, / and % on integers.");
}

/** `list ?? []` and `map ?? {}` as one unknown, which spares the templates a test at each use. */
function simplerDefault(value: unknown): unknown {
  if (!(value instanceof Fork) || !(value.no instanceof Unknown)) return value;
  const { test, yes, no } = value;
  const isEmpty = Array.isArray(yes) ? yes.length === 0 : isRecord(yes) && partsOfObject(yes).length === 0;
  const fits =
    isEmpty && kindOf(no.expression) === kindsOf(yes) && idOf(test) === idOf(isKind(no.expression, NIL));
  return fits ? new Unknown(cast(no.expression, kindsOf(yes))) : value;
}

/** `for (let i = first; i < end(); i++)`, or with `inclusive` `i <= end()`. */
function count(first: unknown, end: Thunk, inclusive: boolean, body: (index: unknown) => unknown): void {
  let index = settle(first);
  for (; typeof index === "number"; index++) {
    const limit = settle(end());
    if (isSymbolic(limit)) break;
    if (!(inclusive ? index <= Number(limit) : index < Number(limit))) return;
    body(index);
  }
  const limit = flatten(end());
  branchOn(negation(hasKind(limit, KIND.undefined)), () => {
    const last = inclusive ? add(round("floor", limit), 1) : round("ceil", limit);
    forOf(countTo(subtract(last, index)), (offset) => body(add(index, offset)));
  });
  if (!same(limit, flatten(end())))
    throw unsupported("a loop whose body moves its end", "Compute the end before the loop.");
}

const OPERATIONS = {
  get,
  set,
  call,
  invoke,
  construct,
  block,
  jump,
  branch,
  tryCatch,
  tryFinally,
  forOf,
  count,
  combine,
  slice,
  born,
  read: readCell,
  write: writeCell,
  items: itemsOf,
  text: concat,
  cell: (name: string) => new Cell(name),
  remove: (object: unknown, key: unknown) => set(object, key, DELETED) === DELETED,
  rest: (value: unknown, keys: unknown[]) => omit(value, keys.map(propertyKey)),
  entry: (key: unknown, value: unknown) => objectOf([new KeyValue(propertyKey(key), value)]),
  list: (value: unknown): unknown[] => (Array.isArray(value) ? value : born([...itemsOf(value)])),

  /** `native` is the operator itself, for operands that are known. */
  binary(operator: string, left: unknown, right: unknown, native: (a: unknown, b: unknown) => unknown) {
    const [a, b] = [settle(left), settle(right)];
    const looksInside = (operator === "in" || operator === "+") && (isObject(a) || isObject(b));
    if (!isSymbolic(a) && !isSymbolic(b) && !looksInside) return native(a, b);
    return (BINARY[operator] ?? operatorError(operator))(a, b);
  },
  unary(operator: string, operand: unknown, native: (value: unknown) => unknown) {
    const value = settle(operand);
    return isSymbolic(value) ? (UNARY[operator] ?? operatorError(operator))(value) : native(value);
  },
  "&&": (left: unknown, right: Thunk) => branch(left, right, () => left),
  "||"(left: unknown, right: Thunk) {
    const value = kindsOf(left) & KIND.boolean ? left : flatten(left);
    return branch(value, () => value, right);
  },
  "??": (left: unknown, right: Thunk) => simplerDefault(branchOn(hasKind(left, NIL), right, () => left)),
  orDefault: (value: unknown, fallback: Thunk) =>
    simplerDefault(branchOn(strictlyEqual(value, undefined), fallback, () => value)),
  chain: (value: unknown, rest: (value: unknown) => unknown) =>
    branchOn(
      hasKind(value, NIL),
      () => undefined,
      () => rest(value),
    ),

  /** The test of a loop that Helm has no form for. */
  decided(condition: unknown): boolean {
    const test = facts().simplify(truthOf(condition));
    if (test.node === "literal") return Boolean(test.value);
    throw unsupported("a loop whose end depends on values", "Use for…of, or for (let i = 0; i < n; i++).");
  },
  forIn(value: unknown, body: (key: unknown) => unknown) {
    const keys =
      kindsOf(value) & KIND.list
        ? call(Object.keys, undefined, [value])
        : mapEntryParts(distinctEntries(spreadParts(value), "object"), (key) => key);
    forOf(keys, body);
  },
  /** A case without a test is the default. */
  cases(value: unknown, tests: readonly (Thunk | null)[], bodies: readonly Thunk[]) {
    const runFrom = (first: number) => {
      for (const body of first < 0 ? [] : bodies.slice(first)) body();
    };
    const tryFrom = (index: number): void => {
      const test = tests[index];
      const tryNext = () => tryFrom(index + 1);
      if (index === tests.length) runFrom(tests.indexOf(null));
      else if (test) {
        const matches = strictlyEqual(value, test());
        noteSide(matches, `reaches case ${index + 1} of this switch`);
        branchOn(matches, () => runFrom(index), tryNext);
      } else tryNext();
    };
    tryFrom(0);
  },
  raise(thrown: unknown) {
    splitForks(thrown, (leaf) => {
      throw leaf;
    });
  },
  named: giveName,
  parameters: noteParameters,
  /** What `cdk8s import` writes to copy a map without its undefined values. */
  definedValues: (map: unknown, convert: (entry: unknown) => unknown) =>
    mapValues(map, (value, key) => (value === undefined ? DELETED : convert(born([key, value])))),
  untraceable(what: string) {
    if (isTraced()) throw unsupported(what, "Write a plain function that returns its result, or an array.");
  },
};

export type OperationName = keyof typeof OPERATIONS;

function noteSide(condition: Expression, side: string): void {
  const test = facts().simplify(condition);
  if (test.node === "literal" || !state.site) return;
  state.branches.push({
    at: state.site,
    side,
    taken: along(state.route, { node: "when", test, parts: [TRUE] }),
  });
  onUndo(() => state.branches.pop());
}

/** Records both sides of a test or loop, so that `fleetc test` can say which ones no case took. */
function noteBranches(name: OperationName, operand: unknown): void {
  const both = (test: Expression, yes: string, no: string) => {
    noteSide(test, yes);
    noteSide(negation(test), no);
  };
  if (name === "branch" || name === "&&" || name === "||")
    both(truthOf(operand), "makes this test true", "makes this test false");
  else if (name === "??") both(hasKind(operand, NIL), "uses this default", "overrides this default");
  else if (name === "forOf" && operand instanceof Unknown) noteSide(operand.expression, "enters this loop");
}

/** The runtime for one module. A library has no `file`, so its errors are reported at the chart's call. */
export function runtimeFor(file: string | undefined) {
  return (line: number, column: number, name: OperationName, ...parameters: unknown[]): unknown => {
    const before: Position | undefined = state.site;
    if (file !== undefined) {
      state.site = { file, line, column };
      if (isTraced()) noteBranches(name, parameters[0]);
    }
    const run = () => (OPERATIONS[name] as (...all: unknown[]) => unknown)(...parameters);
    const result =
      name === "call" && file !== undefined && isRewritten(parameters[0])
        ? recorded(parameters[0], run)
        : run();
    if (name === "get") watchEnvironment(parameters[0], parameters[1], result);
    // After a throw it stays, and says where that was.
    state.site = before;
    return result;
  };
}
