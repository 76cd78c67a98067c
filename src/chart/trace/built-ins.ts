// What JavaScript's and Node's own functions do with unknown values. One that is not here refuses them.
import { createHash } from "node:crypto";
import { literal, operation } from "../expression.js";
import { negation } from "../operators/logic.js";
import { FROM_BASE64, MATCHES, SHA256, TO_BASE64, TO_HEX, URI_COMPONENT } from "../operators/text.js";
import { KIND, NIL } from "../value-type.js";
import { branchOn, split, splitForks } from "./control.js";
import { stringify } from "./json.js";
import { compute, liftData } from "./lift.js";
import {
  countTo,
  hasSegments,
  itemsOf,
  LIST_METHODS,
  mapEntryParts,
  mapItems,
  replaceItems,
  type ItemCallback,
} from "./lists.js";
import { append, cellOf, eachPart, eachTarget, readCell, writeCell } from "./loops.js";
import { extreme, isGreater, isInteger, leadingInteger, round, subtract, toNumber } from "./numbers.js";
import {
  addEntry,
  distinctEntries,
  hasProperty,
  isDirect,
  isIn,
  mapValues,
  objectOf,
  spreadParts,
  storedValue,
  writeProperty,
} from "./objects.js";
import { match, matchTest, refuseCharacters } from "./patterns.js";
import { get, propertyKey } from "./properties.js";
import { birthOf, born, refuseIf, stepsSince, unsupported } from "./state.js";
import { concat, join, TEXT_METHODS, textOperand, toText } from "./text.js";
import {
  KeyValue,
  boolean,
  DELETED,
  fork,
  Fork,
  hasKind,
  isObject,
  isRecord,
  isSymbolic,
  kindsOf,
  logs,
  partsOfObject,
  Picked,
  Segment,
  settle,
  truthOf,
  Unknown,
} from "./values.js";
import { changeableCopy, opened } from "./clone.js";
import { changeError } from "./copies.js";
import { SORT_METHODS } from "./sorting.js";

/** Stands in for a function, and gets its `this` first. */
export type Model = (self: unknown, ...parameters: never[]) => unknown;

/** For calls with something unknown in them. */
export const MODELS = new Map<unknown, Model>();

/** For every call, since these change their object or take a callback. */
export const ALWAYS_MODELLED = new Set<unknown>();

function model(owner: object, models: Readonly<Record<string, Model>>, always: readonly string[] = []): void {
  for (const [name, stand] of Object.entries(models)) MODELS.set(Reflect.get(owner, name), stand);
  for (const name of always) ALWAYS_MODELLED.add(Reflect.get(owner, name));
}

/** Refuses arguments that a model would ignore. */
function takingAtMost(most: number, name: string, stand: Model): Model {
  return (self, ...parameters) => {
    if (parameters.length > most)
      throw unsupported(`${name}() with ${parameters.length} arguments`, "Use slice() first.");
    return stand(self, ...parameters);
  };
}

const textMethods = Object.entries(TEXT_METHODS).map(([name, method]): [string, Model] => {
  const stand: Model = (self, ...parameters) => method(textOperand(self), ...parameters);
  return [name, /ndexOf$/.test(name) ? takingAtMost(1, name, stand) : stand];
});
model(String.prototype, Object.fromEntries(textMethods));

const listMethods = Object.entries({ ...LIST_METHODS, ...SORT_METHODS }).map(
  ([name, method]): [string, Model] => [
    name,
    ["indexOf", "includes"].includes(name) ? takingAtMost(1, name, method) : method,
  ],
);
model(
  Array.prototype,
  { ...Object.fromEntries(listMethods), join, toString: (list: unknown) => join(list) },
  listMethods
    .map(([name]) => name)
    .filter((name) => !["indexOf", "includes", "flat", "at", "entries", "keys", "values"].includes(name)),
);

const numberAsText: Model = (self, radix?: unknown) => {
  if ((radix ?? 10) !== 10) throw unsupported("toString() with a radix", "Keep the value as text.");
  return toText(self);
};
model(Number.prototype, { toString: numberAsText, valueOf: (self: unknown) => self });
model(Boolean.prototype, { toString: toText, valueOf: (self: unknown) => self });

function withoutState(regex: unknown): RegExp {
  if (regex instanceof RegExp && !regex.global) return regex;
  throw unsupported(
    "test() or exec() with the g flag",
    "It makes the pattern remember its place. Remove it.",
  );
}

model(RegExp.prototype, {
  test: (regex, text: unknown) => boolean(matchTest(textOperand(text), withoutState(regex))),
  exec: (regex, text: unknown) => match(textOperand(text), withoutState(regex)),
});

function extremeOf(which: "min" | "max", parts: readonly unknown[]): unknown {
  if (!hasSegments(parts)) return extreme(which, parts);
  const best = cellOf(which, undefined);
  eachPart(parts, (number) =>
    writeCell(
      best,
      branchOn(
        hasKind(readCell(best), NIL),
        () => extreme(which, [number]),
        () => extreme(which, [readCell(best), number]),
      ),
    ),
  );
  refuseIf(
    hasKind(readCell(best), NIL),
    `Math.${which}() of no numbers is infinite`,
    "Give it a fixed number too.",
  );
  return readCell(best);
}

model(Math, {
  min: (_, ...numbers: unknown[]) => extremeOf("min", numbers),
  max: (_, ...numbers: unknown[]) => extremeOf("max", numbers),
  floor: (_, number: unknown) => round("floor", number),
  ceil: (_, number: unknown) => round("ceil", number),
  trunc: (_, number: unknown) => round("trunc", number),
  round: (_, number: unknown) => round("round", number),
  abs: (_, number: unknown) =>
    branchOn(
      isGreater(0, number),
      () => subtract(0, number),
      () => toNumber(number),
    ),
});

const parseInteger: Model = (_, text: unknown, radix?: unknown) => {
  if ((radix ?? 10) !== 10)
    throw unsupported("parseInt() with another radix than 10", "Keep the value in decimal.");
  return leadingInteger(textOperand(text));
};
const isNumber: Model = (_, value: unknown) =>
  split(value, (leaf) => (isSymbolic(leaf) ? kindsOf(leaf) === KIND.number : Number.isFinite(leaf)));
model(Number, {
  isInteger: (_, value: unknown) => isInteger(value),
  isFinite: isNumber,
  parseInt: parseInteger,
});

/** `Object.entries`, with each entry as `item` makes it. */
function eachEntry(value: unknown, item: (key: unknown, value: unknown) => unknown): unknown {
  const settled = settle(value);
  // `map ?? {}` has the entries of `map`, or none.
  if (kindsOf(settled) === KIND.map)
    return mapEntryParts(distinctEntries(spreadParts(settled), "object"), item);
  return split(settled, (leaf) => {
    if (kindsOf(leaf) & NIL) throw new TypeError("Cannot convert undefined or null to object");
    if (kindsOf(leaf) === KIND.list) return mapItems(leaf, (child, index) => item(toText(index), child));
    return mapEntryParts(distinctEntries(spreadParts(leaf), "object"), item);
  });
}

function fromEntries(entries: unknown): unknown {
  const made = born({});
  eachPart(itemsOf(entries), (pair) => append(made, [new KeyValue(propertyKey(get(pair, 0)), get(pair, 1))]));
  return objectOf(logs.get(made) ?? []);
}

function assign(target: unknown, ...sources: unknown[]): unknown {
  eachTarget(target, (object) => {
    if (object instanceof Unknown) throw changeError(object, "{ ...object, ...changes }");
    if (object === undefined || object === null)
      throw new TypeError("Cannot convert undefined or null to object");
    if (Array.isArray(object) || typeof object !== "object")
      throw unsupported("Object.assign() to a list or a scalar", "Assign to a new object: { ...a, ...b }.");
    eachPart(sources, (source) => {
      const parts = spreadParts(source);
      const isFixed = parts.every((part) => part instanceof KeyValue && part.value !== DELETED);
      if (isFixed) for (const { key, value } of parts as KeyValue[]) writeProperty(object, key, value);
      else append(object, parts);
    });
  });
  return target;
}

model(
  Object,
  {
    keys: (_, value: unknown) => eachEntry(value, (key) => key),
    values: (_, value: unknown) => eachEntry(value, (__, child) => child),
    entries: (_, value: unknown) => eachEntry(value, (key, child) => born([key, child])),
    fromEntries: (_, entries: unknown) => fromEntries(entries),
    assign: (_, target: unknown, ...sources: unknown[]) => assign(target, ...sources),
    hasOwn: (_, value: unknown, key: unknown) => hasProperty(value, propertyKey(key), true),
    freeze: (_, value: unknown) => (isSymbolic(value) ? value : Object.freeze(value)),
  },
  ["assign", "keys", "values", "entries"],
);
model(Object.prototype, {
  hasOwnProperty: (self: unknown, key: unknown) => hasProperty(self, propertyKey(key), true),
});

function arrayFrom(source: unknown, callback?: ItemCallback): unknown {
  const items =
    isRecord(source) && !(Symbol.iterator in source)
      ? blanks(get(source, "length"))
      : born([...itemsOf(source)]);
  return callback ? mapItems(items, callback) : items;
}

const blanks = (length: unknown): unknown[] =>
  isSymbolic(length)
    ? mapItems(countTo(length), () => undefined)
    : born(Array.from({ length: Number(length) }));

/** What `Array(n)` gave. Its items are holes, which most methods skip. */
const withHoles = new WeakSet<object>();

const FILLS_HOLES = new Set<unknown>(
  ["keys", "values", "entries", "fill", "join"].map((name) => Reflect.get([], name) as unknown),
);

export function refuseHoles(code: { readonly name: string }, operands: readonly unknown[]): void {
  if (
    code !== Array.from &&
    !FILLS_HOLES.has(code) &&
    operands.some((one) => isObject(one) && withHoles.has(one))
  )
    throw unsupported(
      `${code.name}() on the empty slots of Array(n)`,
      "It skips them. Call fill() first, or write [...Array(n)].",
    );
}

MODELS.set(Array, (_, ...items: unknown[]) => {
  const [length] = items;
  if (items.length !== 1 || !(kindsOf(length) & KIND.number)) return born(items);
  refuseIf(
    negation(hasKind(length, KIND.number)),
    "Array(n) is given what is not a number",
    "Give the value a default.",
  );
  refuseIf(
    isGreater(0, length),
    "Array(n) is given a negative length",
    "Give the value a minimum in the schema.",
  );
  const list = blanks(length);
  withHoles.add(list);
  return list;
});
MODELS.set(
  Array.prototype.fill,
  takingAtMost(1, "fill", (list, value: unknown) => {
    if (Array.isArray(list) && stepsSince(birthOf(list)).length === 0) withHoles.delete(list);
    return replaceItems(
      list,
      mapItems(list, () => value),
    );
  }),
);

model(
  Array,
  {
    isArray: (_, value: unknown) => boolean(hasKind(value, KIND.list)),
    from: (_, source: unknown, callback?: ItemCallback) => arrayFrom(source, callback),
    of: (_, ...items: unknown[]) => born(items),
  },
  ["from"],
);
model(JSON, { stringify: (_, ...parameters: [unknown, unknown, unknown]) => stringify(...parameters) });

/** A copy that later changes to the original do not reach. */
export function snapshot(input: unknown): unknown {
  const value = settle(input);
  if (value instanceof Picked) return new Unknown(value.read());
  if (value instanceof Fork) return value.expression ? value : splitForks(value, snapshot);
  if (Array.isArray(value)) return mapItems(value, (item) => snapshot(item));
  return isRecord(value) ? mapValues(value, (child) => snapshot(child)) : value;
}

/** What `Buffer.from(text)` and `createHash()` give: objects with just the methods that Helm can follow. */
export const standIns = new WeakSet<object>();

function standIn(
  name: string,
  methods: Readonly<Record<string, (...parameters: unknown[]) => unknown>>,
): object {
  for (const method of Object.values(methods)) standIns.add(method);
  return new Proxy(Object.create(Buffer.prototype as object) as object, {
    get(_, key) {
      if (typeof key === "symbol" || Object.hasOwn(methods, key)) return methods[key as string];
      throw unsupported(
        `${key} of a ${name} made from values`,
        `Use only ${Object.keys(methods).join("() and ")}().`,
      );
    },
  });
}

const isUtf8 = (encoding: unknown) => encoding === undefined || encoding === "utf8" || encoding === "utf-8";
const encodingError = () => unsupported("this encoding", "Use utf8, base64 or hex.");

function decodeBase64(text: unknown): unknown {
  const isBase64 = operation(MATCHES, [
    textOperand(text),
    literal("^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$"),
  ]);
  refuseIf(negation(isBase64), "a value is not base64 with its padding", "Correct the value.");
  const decoded = compute(FROM_BASE64, [text]);
  refuseCharacters(liftData(decoded), "\ufffd\\x7f-\\x9f", "bytes that are not text", "Keep it in base64.");
  return decoded;
}

function bufferFrom(source: unknown, encoding?: unknown): object {
  if (!(kindsOf(source) & KIND.string) || !(isUtf8(encoding) || encoding === "base64")) throw encodingError();
  refuseIf(
    negation(hasKind(source, KIND.string)),
    "Buffer.from() is given what is not text",
    "Give the value a default.",
  );
  const text = encoding === "base64" ? decodeBase64(toText(source)) : toText(source);
  return standIn("Buffer", {
    toString(form: unknown) {
      if (isUtf8(form)) return text;
      if (form !== "base64" && form !== "hex") throw encodingError();
      return compute(form === "hex" ? TO_HEX : TO_BASE64, [text]);
    },
  });
}

model(Buffer, { from: (_, source: unknown, encoding?: unknown) => bufferFrom(source, encoding) });

MODELS.set(createHash, (_, algorithm: string) => {
  const [real, content] = [createHash(algorithm), cellOf("content", "")];
  const hash: object = standIn("hash", {
    update(text, encoding) {
      if (kindsOf(text) !== KIND.string || !isUtf8(encoding))
        throw unsupported("hashing what may not be text", "Pass it through JSON.stringify().");
      writeCell(content, concat(readCell(content), text));
      return hash;
    },
    digest(form) {
      const text = readCell(content);
      if (typeof text === "string") return real.update(text).digest(form as "hex");
      if (algorithm !== "sha256" || form !== "hex")
        throw unsupported("this hash of values", 'Use "sha256" and "hex".');
      return compute(SHA256, [text]);
    },
  });
  return hash;
});
ALWAYS_MODELLED.add(createHash);

model(globalThis, {
  String: (_, value: unknown) => toText(value),
  Number: (_, value: unknown) => toNumber(value),
  Boolean: (_, value: unknown) => boolean(truthOf(value)),
  encodeURIComponent: (_, value: unknown) => compute(URI_COMPONENT, [toText(value)]),
  structuredClone: (_, value: unknown) => opened(changeableCopy(value)),
  btoa(_, value: unknown) {
    refuseCharacters(
      textOperand(value),
      "^\\x00-\\x7f",
      "a character outside ASCII",
      'Use Buffer.from(text).toString("base64").',
    );
    return compute(TO_BASE64, [toText(value)]);
  },
});

type Keyed = Map<unknown, unknown> | Set<unknown>;

const keyedEntries = (self: unknown) =>
  distinctEntries(partsOfObject(self as Keyed), self instanceof Map ? "Map" : "Set");

const keyKinds = new WeakMap<object, number>();

/** The entries to look a key up in. A template keeps those from a loop under the key's text, where 1 equals "1". */
function entriesFor(self: unknown, key: unknown): readonly unknown[] {
  const kinds = (keyKinds.get(self as Keyed) ?? 0) | kindsOf(key);
  const isMixed = kinds & KIND.string && kinds & ~KIND.string & ~NIL;
  const isFromLoop = (part: unknown): boolean =>
    part instanceof Segment && (part.step.loop !== undefined || part.parts.some(isFromLoop));
  if (isMixed && logs.get(self as Keyed)?.some(isFromLoop))
    throw unsupported(
      "a Map or Set with both texts and numbers as keys",
      "Turn them all into text with String().",
    );
  return partsOfObject(self as Keyed);
}

export function putKeyed(self: Keyed, key: unknown, value: unknown): Keyed {
  if (value !== DELETED && stepsSince(birthOf(self)).some(({ loop }) => loop))
    keyKinds.set(self, (keyKinds.get(self) ?? 0) | kindsOf(key));
  if (!isDirect(self, key)) addEntry(self, key, value);
  else if (value === DELETED) self.delete(key);
  else if (self instanceof Map) self.set(key, value);
  else self.add(key);
  return self;
}

const hasKeyed = (self: unknown, key: unknown) => fork(isIn(entriesFor(self, key), key), true, false);

const KEYED_METHODS: Readonly<Record<string, Model>> = {
  has: hasKeyed,
  delete(self, key: unknown) {
    const had = hasKeyed(self, key);
    putKeyed(self as Keyed, key, DELETED);
    return had;
  },
  keys: (self) => mapEntryParts(keyedEntries(self), (key) => key),
  values: (self) => mapEntryParts(keyedEntries(self), (_, value) => value),
  entries: (self) => mapEntryParts(keyedEntries(self), (key, value) => born([key, value])),
  forEach: (self, callback: ItemCallback) =>
    void mapEntryParts(keyedEntries(self), (key, value) => callback(value, key, self)),
};

model(
  Map.prototype,
  {
    ...KEYED_METHODS,
    get: (self, key: unknown) => storedValue(self as Keyed, entriesFor(self, key), key),
    set: (self, key: unknown, value: unknown) => putKeyed(self as Keyed, key, value),
  },
  ["get", "set", "has", "delete", "forEach"],
);
model(Set.prototype, { ...KEYED_METHODS, add: (self, key: unknown) => putKeyed(self as Keyed, key, key) }, [
  "add",
  "has",
  "delete",
  "forEach",
]);
