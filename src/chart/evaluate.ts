import { isList, isMap, own, put, type Json, type JsonMap } from "../base/json.js";
import { byIdentity, once } from "../base/memo.js";
import {
  carriedFor,
  carryOf,
  isConstant,
  isTrue,
  type Expression,
  type ListOf,
  type Loop,
  type MapOf,
  type Part,
  type Value,
  type Variable,
} from "./expression.js";
import { goEntries, textOf } from "./go-json.js";

/** What the holes are filled from. */
export interface Bindings {
  readonly Values: JsonMap;
  readonly Release: {
    readonly Name: string;
    readonly Namespace: string;
    readonly Service: string;
    readonly IsUpgrade: boolean;
  };
  readonly Chart: { readonly Name: string; readonly Version: string; readonly AppVersion: string };
  /** The cluster's `kubernetes` settings. */
  readonly Capabilities: { readonly version?: string; readonly apiVersions?: readonly string[] };
  readonly loop?: ReadonlyMap<Variable, Value>;
}

const NOWHERE: Bindings = {
  Values: {},
  Release: { Name: "", Namespace: "", Service: "", IsUpgrade: false },
  Chart: { Name: "", Version: "", AppVersion: "" },
  Capabilities: {},
};

type Evaluator = (scope: Bindings) => Value;

export function evaluate(expression: Expression, scope: Bindings): Value {
  return evaluatorOf(expression)(scope);
}

export function evaluateConstant(expression: Expression): Value {
  return evaluate(expression, NOWHERE);
}

/** Most nodes are literals, which are quicker to compile than to look up. */
function evaluatorOf(expression: Expression): Evaluator {
  return expression.node === "literal" ? compile(expression) : sharedEvaluator(expression);
}

const sharedEvaluator: (expression: Expression) => Evaluator = byIdentity((expression) => {
  const evaluator = compile(expression);
  if (expression.node === "variable" || expression.node === "member") return evaluator;
  if (isConstant(expression)) return once(() => evaluator(NOWHERE));
  // An expression that several others share is computed once.
  let lastScope: Bindings | undefined, result: Value;
  return (scope) => {
    if (scope !== lastScope) [result, lastScope] = [evaluator(scope), scope];
    return result;
  };
});

function compile(expression: Expression): Evaluator {
  switch (expression.node) {
    case "literal":
      return () => expression.value ?? undefined;
    case "variable": {
      const { name } = expression;
      if (name === "Root") return () => undefined;
      if (name !== "item" && name !== "key" && name !== "carried") return (scope) => scope[name];
      return (scope) => scope.loop?.get(expression) ?? undefined;
    }
    case "member": {
      const parent = evaluatorOf(expression.of);
      return (scope) => {
        const map = parent(scope);
        return isMap(map) ? (own(map, expression.key) ?? undefined) : undefined;
      };
    }
    case "call": {
      const operands = expression.operands.map(evaluatorOf);
      const apply = unlessRepeated((values: Value[]) => expression.operator.value(...values) ?? undefined);
      return (scope) => apply(operands.map((operand) => operand(scope)));
    }
    case "choice": {
      const [test, yes, no] = [
        evaluatorOf(expression.test),
        evaluatorOf(expression.yes),
        evaluatorOf(expression.no),
      ];
      return (scope) => (isTrue(test(scope)) ? yes(scope) : no(scope));
    }
    case "spread":
      return evaluatorOf(expression.of);
    case "final": {
      const { variable } = expression;
      const { loop } = carryOf(variable);
      const carried = carriedFor(loop, [variable]);
      return (scope) => runLoop(loop, carried, scope, () => undefined).get(variable);
    }
    default: {
      const collect = collectorOf(expression.parts);
      const build = unlessRepeated((pairs: Collected[]) =>
        expression.node === "map" ? buildMap(expression, pairs) : buildList(expression, pairs),
      );
      return (scope) => {
        const pairs: Collected[] = [];
        collect(scope, pairs);
        return build(pairs);
      };
    }
  }
}

/**
 * Gives back the previous result when the parts are the previous parts. Neighbouring clusters mostly agree, so
 * they come to share objects, and later stages check and print each shared object once.
 */
function unlessRepeated<Input>(build: (inputs: Input[]) => Value): (inputs: Input[]) => Value {
  let last: Input[] | undefined, result: Value;
  return (inputs) => {
    if (last?.length !== inputs.length || !last.every((input, index) => input === inputs[index]))
      [result, last] = [build(inputs), inputs];
    return result;
  };
}

const ITEM = Symbol("item");
const SPREAD = Symbol("spread");
const REMOVED = Symbol("removed");

/** Parts are collected in pairs: a key or what stands in its place, and a value. */
type Collected = Value | symbol;
type Collector = (scope: Bindings, pairs: Collected[]) => void;

function collectorOf(parts: readonly Part[]): Collector {
  const collectors = parts.map((part): Collector => {
    if (part.node === "when") {
      const [test, inside] = [evaluatorOf(part.test), collectorOf(part.parts)];
      return (scope, pairs) => (isTrue(test(scope)) ? inside(scope, pairs) : undefined);
    }
    if (part.node === "each") {
      const [carried, inside] = [carriedFor(part.loop, part.parts), collectorOf(part.parts)];
      return (scope, pairs) => runLoop(part.loop, carried, scope, (inner) => inside(inner, pairs));
    }
    if (part.node === "field") {
      const [key, value] = [evaluatorOf(part.key), part.value && evaluatorOf(part.value)];
      return (scope, pairs) => pairs.push(key(scope), value ? value(scope) : REMOVED);
    }
    const [value, mark] = [evaluatorOf(part), part.node === "spread" ? SPREAD : ITEM];
    return (scope, pairs) => pairs.push(mark, value(scope));
  });
  return (scope, pairs) => {
    for (const collect of collectors) collect(scope, pairs);
  };
}

function buildList({ nil }: ListOf, pairs: readonly Collected[]): Json[] {
  const items: Json[] = [];
  for (let index = 0; index < pairs.length; index += 2) {
    const value = pairs[index + 1] as Value;
    if (pairs[index] === SPREAD) {
      for (const item of isList(value) ? value : []) if (item !== null || nil !== "dropped") items.push(item);
    } else if (value !== undefined || nil === "kept") items.push(value ?? null);
  }
  return items;
}

function buildMap({ nil }: MapOf, pairs: readonly Collected[]): JsonMap {
  const map: Record<string, Json> = {};
  const set = (key: string, value: Value) => {
    if ((value ?? undefined) !== undefined || nil === "kept") put(map, key, value ?? null);
    else Reflect.deleteProperty(map, key);
  };
  for (let index = 0; index < pairs.length; index += 2) {
    const [key, value] = [pairs[index], pairs[index + 1]];
    if (key === SPREAD)
      for (const [name, child] of isMap(value) ? Object.entries(value) : []) set(name, child);
    else if (value === REMOVED) Reflect.deleteProperty(map, textOf(key as Value));
    else set(textOf(key as Value), value as Value);
  }
  return map;
}

/** Visits each round of a loop, and returns what the carried variables hold in the end. */
export function runLoop(
  { over, item, key }: Loop,
  carried: readonly Variable[],
  scope: Bindings,
  visit: (round: Bindings) => void,
): ReadonlyMap<Variable, Value> {
  const valuesAt = (when: "initial" | "next", at: Bindings) =>
    carried.map((variable) => [variable, evaluate(carryOf(variable)[when], at)] as const);
  let state = valuesAt("initial", scope);
  for (const [name, value] of goEntries(evaluate(over, scope))) {
    const round = { ...scope, loop: new Map([...(scope.loop ?? []), ...state, [key, name], [item, value]]) };
    visit(round);
    state = valuesAt("next", round);
  }
  return new Map(state);
}
