// Calls. Code that was rewritten can take unknown values. Other code gets a model, or only what is known.
import { Construct } from "constructs";
import { byIdentity } from "../../base/memo.js";
import { ChartError } from "../../model/chart-error.js";
import { typeOf } from "../analysis.js";
import { isTraced } from "../session.js";
import { ALWAYS_MODELLED, MODELS, putKeyed, refuseHoles, standIns } from "./built-ins.js";
import { split, splitForks } from "./control.js";
import { Deferred, hasSegments, itemsOf } from "./lists.js";
import { eachPart, eachTarget } from "./loops.js";
import { get, revive } from "./properties.js";
import {
  birthOf,
  born,
  constructing,
  hasBirth,
  onUndo,
  state,
  stepsSince,
  touch,
  unsupported,
  within,
} from "./state.js";
import {
  describe,
  flatten,
  isObject,
  isRecord,
  isSymbolic,
  logs,
  Picked,
  Segment,
  settle,
  Unknown,
} from "./values.js";
import { noteSuspect, REWRITE_REMEDY, withoutLastingEffect } from "./foreign.js";
import { watchCall } from "./outside.js";

/** The rewrite puts this name into every function and class. */
export const RUNTIME = "$fleetc";

type Callable = (...parameters: unknown[]) => unknown;

const namesRuntime = byIdentity((code: object) => Function.prototype.toString.call(code).includes(RUNTIME));

export const isRewritten = (code: unknown) => typeof code === "function" && namesRuntime(code);

/** Functions of fleetc itself that handle unknown values. */
const aware = standIns;

/** Declares that functions, and classes with their methods, handle unknown values. */
export function declareAware(...functions: unknown[]): void {
  for (const code of functions.filter((one) => typeof one === "function")) {
    aware.add(code);
    const members = Object.getOwnPropertyDescriptors((code.prototype ?? {}) as object);
    for (const { value } of Object.values(members))
      if (typeof value === "function") aware.add(value as object);
  }
}

/** The values of an object's properties, without running its getters. */
const heldBy = (object: object) =>
  Object.values(Object.getOwnPropertyDescriptors(object)).map(({ value }): unknown => value);

/** Whether anything in a value is unknown. It counts as reading all of it. */
function holdsUnknown(value: unknown, seen = new Set<object>()): boolean {
  if (typeof value !== "object" || value === null || seen.has(value)) return false;
  if (isSymbolic(value) || value instanceof Segment || logs.has(value)) return true;
  if (Construct.isConstruct(value) || ArrayBuffer.isView(value)) return false;
  seen.add(value);
  touch("reads", value);
  const children: unknown[] = value instanceof Map || value instanceof Set ? [...value] : heldBy(value);
  return children.some((child) => holdsUnknown(child, seen));
}

/** Notes the birth of what code that was not rewritten has made. */
export function adopt<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null || hasBirth(value) || isSymbolic(value)) return value;
  born(value);
  if (Construct.isConstruct(value)) onUndo(() => value.node.scope?.node.tryRemoveChild(value.node.id));
  if (Array.isArray(value) || isRecord(value)) heldBy(value).forEach(adopt);
  return value;
}

const foreignError = (name: string) =>
  new ChartError(
    `${name || "a function"}() is given something that depends on values, and Helm has no equal of it`,
    `Use what docs/writing-a-chart.md lists, or move the computation into derive(). ${REWRITE_REMEDY} defineConcreteChart() takes any code, but gives no Helm chart.`,
  );

/** A callback for a model, which calls it like any function. */
function asCallback(code: unknown, self?: unknown): unknown {
  if (typeof code !== "function") return code;
  const callback = (...parameters: unknown[]) =>
    call(code, self, isRewritten(code) ? parameters : parameters.slice(0, code.length));
  return Object.defineProperty(callback, "length", { value: code.length });
}

/** A callback for foreign code, which would take an unknown result for true. */
function guardedCallback(code: unknown, name: string): unknown {
  if (typeof code !== "function" || !isRewritten(code) || /^class\b/.test(String(code))) return code;
  return function (this: unknown, ...parameters: unknown[]) {
    const result = settle(Reflect.apply(code, this, parameters));
    if (holdsUnknown(result)) throw foreignError(name);
    return result;
  };
}

/** A replacer that changes nothing. It sees what a toJSON() or a getter hid from `holdsUnknown`. */
function onlyKnown(_: string, value: unknown): unknown {
  if (!isSymbolic(value) && !(value instanceof Segment) && !(isObject(value) && logs.has(value)))
    return value;
  throw unsupported(
    "a value that toJSON() or a getter gives JSON.stringify()",
    "Build a plain object first.",
  );
}

const TAKES_CALLBACK = /^(map|flatMap|filter|forEach|some|every|find\w*|reduce|sort|toSorted|from)$/;

/** By its name, a method that changes its object. Dependencies between constructs never reach the output. */
const CHANGES_OBJECT =
  /^(add(?!Dependency)|set|update|write|append|remove|tryRemove|delete|fill|copyWithin|clear|next$)/;

const CHANGES_ARGUMENT = new Set<unknown>([
  ...[Object.defineProperty, Object.defineProperties, Object.setPrototypeOf],
  ...[Object.freeze, Object.seal, Object.preventExtensions],
  ...[Reflect.set, Reflect.defineProperty, Reflect.deleteProperty, Reflect.setPrototypeOf],
]);

/** What a function that was not rewritten changes, as far as can be told. */
function changedBy(code: Callable, self: unknown, [first]: readonly unknown[]): unknown {
  if (CHANGES_ARGUMENT.has(code)) return first;
  if (self instanceof RegExp)
    return (self.global || self.sticky) && /^(test|exec)$/.test(code.name) ? self : undefined;
  return !isRecord(self) && CHANGES_OBJECT.test(code.name) ? self : undefined;
}

export function call(callee: unknown, receiver: unknown, given: readonly unknown[], unused = false): unknown {
  const result = callLazily(callee, receiver, given, unused);
  return result instanceof Deferred ? result.compute() : result;
}

function callLazily(callee: unknown, receiver: unknown, given: readonly unknown[], unused = false): unknown {
  const [code, self, parameters] = [settle(callee), settle(receiver), given.map(settle)];
  if (isSymbolic(code)) {
    return split(code, (leaf) => {
      if (!(leaf instanceof Unknown)) return call(leaf, self, parameters);
      throw unsupported(
        "calling a value, or a function that a loop over values picked",
        "Check the name, or call it inside the loop.",
      );
    });
  }
  if (typeof code !== "function") throw new TypeError(`${String(code)} is not a function`);
  if (isRewritten(code) || aware.has(code)) {
    refuseSpread(code, parameters);
    return revive(adopt(Reflect.apply(code, self, parameters)));
  }
  const [target, ...rest] = parameters;
  if (code === Function.prototype.call) return call(self, target, rest);
  if (code === Function.prototype.apply) return call(self, target, itemsOf(rest[0] ?? []));
  if (code === Function.prototype.bind) {
    const bound = (...later: unknown[]) => call(self, target, [...rest, ...later]);
    aware.add(bound);
    return bound;
  }
  return callForeign(code as Callable, self, parameters, unused);
}

function callForeign(code: Callable, self: unknown, parameters: unknown[], unused: boolean): unknown {
  const model = MODELS.get(code);
  const isCollection =
    Array.isArray(self) ||
    isSymbolic(self) ||
    self instanceof Map ||
    self instanceof Set ||
    (isObject(self) && logs.has(self));
  watchCall(code, parameters);
  if (!isTraced()) return adopt(Reflect.apply(code, self, parameters));
  if (ALWAYS_MODELLED.has(code) || holdsUnknown(parameters) || (isCollection && holdsUnknown(self))) {
    if (Object.values(console).includes(code)) return undefined;
    if (!model) throw foreignError(code.name);
    refuseHoles(code, [self, ...parameters]);
    if (hasSegments(parameters) && !/^(push|unshift|concat|min|max|of|assign)$/.test(code.name))
      throw spreadError();
    const operands = TAKES_CALLBACK.test(code.name)
      ? parameters.map((one, index) => asCallback(one, parameters[index + 1]))
      : parameters;
    return model(self, ...(operands as never[]));
  }
  if (code === JSON.stringify) parameters[1] ??= onlyKnown;
  const changed = changedBy(code, self, parameters);
  if (isObject(changed) && stepsSince(birthOf(changed)).length > 0)
    throw unsupported(
      `${code.name}() under a condition on values`,
      "Call it for all values, or make the object under the same condition.",
    );
  const foreign = { code, self, parameters, unused };
  const guarded = parameters.map((one) => guardedCallback(one, code.name));
  noteSuspect(foreign);
  return adopt(revive(withoutLastingEffect(foreign, () => Reflect.apply(code, self, guarded))));
}

const spreadError = () =>
  unsupported(
    "spreading a list from the values into named parameters",
    "Pass the list itself, or take ...rest.",
  );

function refuseSpread(code: { readonly length: number }, parameters: readonly unknown[]): void {
  if (hasSegments(parameters.slice(0, code.length))) throw spreadError();
}

/** Whether what was read from an unknown value is certainly no function. */
const isData = (value: unknown) =>
  value === undefined || (value instanceof Unknown && !typeOf(value.expression).prototype);

/** `object[key](...parameters)`. A result that is `unused` need not be computed. */
export function invoke(
  object: unknown,
  key: unknown,
  parameters: readonly unknown[],
  unused = false,
): unknown {
  const run = (self: unknown) => {
    const method = get(self, key);
    if (self instanceof Unknown && isData(method))
      throw new TypeError(`${describe(self)} is of a type that has no method ${String(key)}()`);
    if (method === undefined) throw new TypeError(`${String(key)} is not a function`);
    const result = callLazily(method, self, parameters, unused);
    return unused ? undefined : result instanceof Deferred ? result.compute() : result;
  };
  const changesList = typeof key === "string" && /^(push|unshift|sort|reverse)$/.test(key);
  return splitForks(flatten(object), (value) => {
    if (!(value instanceof Picked && changesList))
      return value instanceof Unknown ? split(value, run) : run(value);
    eachTarget(value, (list) => invoke(list, key, parameters, true));
    return unused ? undefined : /^(sort|reverse)$/.test(key) ? value : get(value, "length");
  });
}

/** `new type(...parameters)` */
export function construct(callee: unknown, given: readonly unknown[]): unknown {
  return splitForks(callee, (type) => {
    if (typeof type !== "function") throw new TypeError("a value is not a constructor");
    const parameters = given.map(settle);
    if (type === Map || type === Set) return newKeyed(type === Map ? new Map() : new Set(), parameters[0]);
    if (type === Array && parameters.some(isSymbolic)) return call(Array, undefined, parameters);
    const isError = type === Error || type.prototype instanceof Error;
    const isOwn = isRewritten(type) || aware.has(type);
    if (!isOwn && !isError && holdsUnknown(parameters)) throw foreignError(`new ${type.name}`);
    refuseSpread(type, parameters);
    watchCall(type, parameters);
    const { route } = state;
    constructing.push({ prototype: type.prototype, route });
    try {
      const make = () => Reflect.construct(type, parameters) as object;
      const isForeign = isTraced() && !isOwn && !isError;
      if (isForeign) noteSuspect({ code: type, parameters });
      const made = isForeign ? (withoutLastingEffect({ code: type, parameters }, make) as object) : make();
      return within(route, () => adopt(made));
    } finally {
      constructing.pop();
    }
  });
}

function newKeyed(keyed: Map<unknown, unknown> | Set<unknown>, source: unknown): unknown {
  born(keyed);
  const items = splitForks(source, (leaf) => born([...itemsOf(leaf ?? [])]));
  eachPart(itemsOf(items), (item) =>
    keyed instanceof Map ? putKeyed(keyed, get(item, 0), get(item, 1)) : putKeyed(keyed, item, item),
  );
  return keyed;
}
