// Objects, Maps and Sets whose keys depend on values.
import { put } from "../../base/json.js";
import { childOf } from "../../base/schema/schema.js";
import { cast, isKind, isPresent, kindOf, loopOver, typeOf, uncast } from "../analysis.js";
import { FALSE, isCallOf, operandsOf, operation, schemaOf, TRUE, type Expression } from "../expression.js";
import { goEntries } from "../go-json.js";
import {
  DISTINCT,
  HAS_KEY,
  KEY_ORDER,
  KEYS,
  VALUE_AT,
  WITHOUT,
  WITHOUT_NUMBER,
} from "../operators/collections.js";
import { allOf, anyOf, negation } from "../operators/logic.js";
import { JOINED } from "../operators/text.js";
import { COLLECTION, entryType, KIND, listType, NIL, OPAQUE, TEXT, UNDEFINED, union } from "../value-type.js";
import { strictlyEqual } from "./compare.js";
import { branchOn, split, splitForks } from "./control.js";
import { liftData, liftEntries, liftItems } from "./lift.js";
import { append, eachPart } from "./loops.js";
import {
  birthOf,
  born,
  EVERY_KEY,
  facts,
  noteLastingChange,
  refuseIf,
  state,
  stepsSince,
  touch,
  unsupported,
} from "./state.js";
import {
  KeyValue,
  DELETED,
  fork,
  Fork,
  isObject,
  isRecord,
  isSymbolic,
  kindsOf,
  logs,
  Merged,
  partsOfArray,
  partsOfFork,
  partsOfObject,
  scalarOf,
  Segment,
  settle,
  truthOf,
  Unknown,
  visible,
  wholeOf,
  segmentOver,
} from "./values.js";
import { noteChange, refuseOutdated } from "./copies.js";
import { isInherited } from "./inherited.js";
import { holdingCopies, sharingGroups } from "./groups.js";

/** The value under a key of an unknown map. */
export function memberOf(map: Expression, key: unknown): Expression {
  const type = typeOf(map);
  if (type.prototype === OPAQUE) {
    throw unsupported(
      "reading from a function or construct that was picked by values",
      "Use it inside the loop or branch that picks it.",
    );
  }
  refuseOutdated(map, isSymbolic(key) ? EVERY_KEY : String(key));
  if (!isSymbolic(key))
    return {
      node: "member",
      of: uncast(map),
      key: String(key),
      schema: childOf(schemaOf(uncast(map)), String(key)) || undefined,
    };
  return operation(VALUE_AT, [cast(map, KIND.map), liftData(key)], union(entryType(type), UNDEFINED));
}

function hasKey(map: Expression, key: unknown): Expression {
  const type = typeOf(map);
  if (!type.built) return isPresent(memberOf(map, key));
  const isImpossible =
    !isSymbolic(key) && type.rest?.kinds === 0 && !Object.hasOwn(type.fields ?? {}, String(key));
  return isImpossible ? FALSE : operation(HAS_KEY, [map, liftData(key)]);
}

/** The results of lookups that are copies of what the chart stored. */
const copiedOut = new WeakSet<Unknown>();

/** The value under a key of the chart's own object or Map. A copy of a list or object is stored in its place. */
export function storedValue(holder: object, parts: readonly unknown[], key: unknown, otherwise?: unknown) {
  const value = valueIn(parts, key, otherwise);
  const mayStore = state.followsCopies && !sharingGroups.has(holder) && !Object.isFrozen(holder);
  if (!mayStore || !(kindsOf(value) & COLLECTION)) return value;
  return splitForks(value, (leaf) => {
    if (!(leaf instanceof Unknown) || !copiedOut.has(leaf)) return leaf;
    const kind = kindOf(leaf.expression);
    if (kind !== KIND.list && !(kind === KIND.map && typeOf(leaf.expression).built)) return leaf;
    return branchOn(isPresent(leaf.expression), () => {
      const group = kind === KIND.list ? born([segmentOver(leaf.expression)]) : combine(leaf);
      addEntry(holder, key, group);
      holdingCopies.add(holder);
      return group;
    });
  });
}

/** What parts leave under a key, as `leaf` makes it of each value, or else what was there before them. */
function lookUp(
  parts: readonly unknown[],
  key: unknown,
  before: unknown,
  leaf: (value: unknown) => unknown,
): unknown {
  return visible(parts).reduce((earlier, part) => {
    if (part instanceof KeyValue)
      return fork(facts().simplify(strictlyEqual(part.key, key)), leaf(part.value), earlier);
    if (part instanceof Segment && part.step.test)
      return fork(part.step.test, lookUp(part.parts, key, earlier, leaf), earlier);
    if (typeof key === "symbol" || !maySet(part, key)) return earlier;
    if (kindsOf(key) !== KIND.string) {
      // A Map or Set can have numbers for keys, which Go would take for text.
      if (kindsOf(key) !== KIND.number)
        throw unsupported("a Map or Set of objects", "Use texts or numbers as its keys.");
    }
    const map = part instanceof Merged ? part.source : liftEntries([part]);
    const found = new Unknown(memberOf(map, key));
    if (typeOf(map).built) copiedOut.add(found);
    return fork(facts().simplify(hasKey(map, key)), leaf(found), earlier);
  }, before);
}

function maySet(part: unknown, key: unknown): boolean {
  if (part instanceof Segment) return part.parts.some((inside) => maySet(inside, key));
  return !(part instanceof KeyValue) || isSymbolic(key) || isSymbolic(part.key) || part.key === key;
}

const valueOrNothing = (value: unknown) => (value === DELETED ? undefined : value);

export const valueIn = (parts: readonly unknown[], key: unknown, otherwise?: unknown) =>
  settle(lookUp(parts, key, otherwise, valueOrNothing));

export const isIn = (parts: readonly unknown[], key: unknown): Expression =>
  truthOf(lookUp(parts, key, false, (value) => value !== DELETED));

export function readProperty(object: object, key: unknown): unknown {
  if (isSymbolic(key)) return storedValue(object, partsOfObject(object), key);
  touch("reads", object, key);
  const own: unknown = Reflect.get(object, key as PropertyKey);
  const log = object instanceof Map || object instanceof Set ? undefined : logs.get(object);
  return log ? storedValue(object, log, key, own) : own;
}

function hasAccessor(object: object | null, key: PropertyKey): boolean {
  if (object === null) return false;
  const descriptor = Object.getOwnPropertyDescriptor(object, key);
  return descriptor
    ? !("value" in descriptor)
    : hasAccessor(Object.getPrototypeOf(object) as object | null, key);
}

/** Whether a change can be made to the object itself, because it holds for all values that can see the object. */
export function isDirect(object: object, key: unknown): boolean {
  return !isSymbolic(key) && !logs.has(object) && stepsSince(birthOf(object)).length === 0;
}

export function writeProperty(object: object, key: unknown, value: unknown): void {
  const target = object as Record<PropertyKey, unknown>;
  noteChange(object, key);
  noteLastingChange(object);
  // Such as a URL or a typed array, whose own code takes the value.
  const isBuiltIn = Symbol.toStringTag in object || object instanceof RegExp;
  if (isBuiltIn && (isSymbolic(value) || !isDirect(object, key)))
    throw unsupported(
      `changing a ${object.constructor.name} by values`,
      "Build a text, a list or a plain object.",
    );
  if (isDirect(object, key) && value === DELETED) {
    if (!Reflect.deleteProperty(object, key as PropertyKey))
      throw new TypeError(`Cannot delete property '${String(key)}'`);
  } else if (isDirect(object, key) || (!isSymbolic(key) && hasAccessor(object, key as PropertyKey))) {
    target[key as PropertyKey] = value;
  } else {
    addEntry(object, key, value);
  }
}

export function addEntry(object: object, key: unknown, value: unknown): void {
  if (value === DELETED && stepsSince(birthOf(object)).some(({ loop }) => loop))
    throw unsupported("deleting a key in a loop over values", "Filter Object.entries() instead.");
  append(object, [new KeyValue(key, value)], isSymbolic(key) ? EVERY_KEY : key);
}

/** What `{ ...value }` copies. */
export function spreadParts(value: unknown): readonly unknown[] {
  const settled = settle(value);
  if (settled instanceof Fork)
    return settled.vanishes ? spreadParts(settled.yes) : partsOfFork(settled, spreadParts);
  if (settled instanceof Unknown) return partsOfUnknown(wholeOf(settled));
  if (Array.isArray(settled) && partsOfArray(settled).some((part) => part instanceof Segment))
    throw listAsObject();
  if (settled === undefined || settled === null || settled instanceof Map || settled instanceof Set)
    return [];
  return withoutDeletions(partsOfObject(Object(settled) as object));
}

const deletes = (part: unknown): boolean =>
  part instanceof Segment ? part.parts.some(deletes) : part instanceof KeyValue && part.value === DELETED;

/** What an object lost must not be taken from another that it is spread into. */
function withoutDeletions(parts: readonly unknown[]): readonly unknown[] {
  return parts.some(deletes) ? distinctEntries(parts, "object") : parts;
}

const listAsObject = () =>
  unsupported("using a list or text from the values as an object", "Go through it with map() or for…of.");

function partsOfUnknown(expression: Expression): readonly unknown[] {
  const kinds = facts().kindsOf(expression);
  const hasItems = allOf([isKind(expression, KIND.list | KIND.string), expression]);
  refuseIf(hasItems, "a list or text is used as an object", "Go through it with map() or for…of.");
  if (!(kinds & KIND.map)) return [];
  // Helm hands a chart keys at the root that are meant for others.
  if (expression.node === "variable" && expression.name === "Values" && isClosed(expression))
    return closedParts(expression);
  return [new Merged(kinds & ~KIND.map & ~NIL ? cast(expression, KIND.map) : expression)];
}

const isClosed = (map: Expression) => typeOf(map).rest?.kinds === 0 && !typeOf(map).built;

/** The entries of a map whose schema lists every key. */
function closedParts(map: Expression): unknown[] {
  const keys = goEntries(Object.fromEntries(Object.keys(typeOf(map).fields ?? {}).map((key) => [key, 0])));
  return keys.map(([key]) => {
    const value = memberOf(map, key);
    return new Segment({ test: isPresent(value) }, [new KeyValue(key, new Unknown(value))]);
  });
}

/** A new object with these entries. */
export function objectOf(parts: readonly unknown[]): Record<string, unknown> {
  const object = born<Record<string, unknown>>({});
  const entries = visible(parts);
  const firstOther = entries.findIndex((part) => !(part instanceof KeyValue) || isSymbolic(part.key));
  for (const { key, value } of entries.slice(0, firstOther < 0 ? undefined : firstOther) as KeyValue[]) {
    if (value === DELETED) Reflect.deleteProperty(object, key as string);
    else put(object, key as string, value);
  }
  if (firstOther >= 0) logs.set(object, entries.slice(firstOther));
  return object;
}

/** `{ ...a, ...b }` */
export function combine(...values: unknown[]): Record<string, unknown> {
  const parts: unknown[] = [];
  for (const value of values) parts.push(...(parts.length === 0 ? historyOf(value) : spreadParts(value)));
  return objectOf(parts);
}

/** As `spreadParts`, for a place where nothing stands before them that a deletion could take away. */
function historyOf(value: unknown): readonly unknown[] {
  const settled = settle(value);
  return isRecord(settled) ? partsOfObject(settled) : spreadParts(settled);
}

/** What `const { a, b, ...rest } = value` leaves. */
export function omit(value: unknown, keys: readonly unknown[]): Record<string, unknown> {
  const without = (parts: readonly unknown[]): unknown[] =>
    parts.flatMap((part) => {
      if (part instanceof Segment) return [new Segment(part.step, without(part.parts))];
      return part instanceof KeyValue && keys.includes(part.key) ? [] : [part];
    });
  const parts = without(historyOf(value));
  const remaining = keys.filter((key) => parts.some((part) => maySet(part, key)));
  return objectOf([...parts, ...remaining.map((key) => new KeyValue(key, DELETED))]);
}

/** An object with the same keys, and each value changed. Unlike `Object.entries`, it needs no order. */
export function mapValues(value: unknown, change: (value: unknown, key: unknown) => unknown): unknown {
  const result = born({});
  let changed = false as boolean;
  const visit = (part: unknown) => {
    if (part instanceof KeyValue) {
      const next = part.value === DELETED ? DELETED : change(settle(part.value), part.key);
      changed ||= next !== part.value;
      append(result, [new KeyValue(part.key, next)]);
    } else if (part instanceof Merged) {
      const loop = loopOver(cast(part.source, KIND.map));
      const entry = new KeyValue(new Unknown(loop.key), new Unknown(loop.item));
      const [before, wasChanged] = [logs.get(result) ?? [], changed];
      changed = false;
      eachPart(isClosed(part.source) ? closedParts(part.source) : [new Segment({ loop }, [entry])], visit);
      if (!(changed as boolean)) {
        logs.set(result, before);
        append(result, [part]);
      }
      changed ||= wasChanged;
    }
  };
  eachPart(historyOf(value), visit);
  return objectOf(logs.get(result) ?? []);
}

/** A KeyValue, with the test under which it is made. */
interface Occurrence {
  readonly test: Expression;
  readonly entry: KeyValue;
}

function occurrencesIn(parts: readonly unknown[], test: Expression = TRUE): Occurrence[] | undefined {
  const all: Occurrence[] = [];
  for (const part of parts) {
    if (part instanceof KeyValue) {
      all.push({ test, entry: part });
      continue;
    }
    const inside =
      part instanceof Merged
        ? isClosed(part.source) && occurrencesIn(closedParts(part.source), test)
        : part instanceof Segment &&
          part.step.test &&
          occurrencesIn(part.parts, allOf([test, part.step.test]));
    if (!inside) return undefined;
    all.push(...inside);
  }
  return all;
}

const indexOfKey = (key: unknown) =>
  typeof key === "string" && /^(0|[1-9]\d{0,9})$/.test(key) && Number(key) < 2 ** 32 - 1
    ? Number(key)
    : 2 ** 32;

function mayBeIndex(key: unknown): boolean {
  if (!isSymbolic(key)) return false;
  const pieces = operandsOf(JOINED, liftData(key)) ?? [];
  return !pieces.some((piece) => piece.node === "literal" && /\D/.test(String(piece.value)));
}

/** The entries that parts come to: each key once, with its last value, in JavaScript's order. */
export function distinctEntries(parts: readonly unknown[], of: "object" | "Map" | "Set"): readonly unknown[] {
  const occurrences = occurrencesIn(parts);
  if (occurrences && (of !== "object" || !occurrences.some(({ entry }) => mayBeIndex(entry.key)))) {
    const entries = distinctOccurrences(occurrences);
    const sorted =
      of === "object"
        ? entries.toSorted((a, b) => indexOfKey(a.entry.key) - indexOfKey(b.entry.key))
        : entries;
    return visible(sorted.map(({ test, entry }) => new Segment({ test }, [entry])));
  }
  const [only] = parts;
  if (parts.length === 1 && isOverKeys(only)) return parts;

  const keys = parts.length === 1 && only instanceof Merged ? keysOfMap(only.source) : keysOfParts(parts, of);
  const loop = loopOver(keys);
  const key = new Unknown(loop.item);
  if (of === "Set") return [new Segment({ loop }, [new KeyValue(key, key)])];
  return [new Segment({ loop }, [new KeyValue(key, valueOfKnownKey(parts, key))])];
}

/** The value under a key that is certainly there. Lists and objects that the chart wrote stay as they are. */
function valueOfKnownKey(parts: readonly unknown[], key: Unknown): unknown {
  const valueAt = (map: Expression) =>
    new Unknown(operation(VALUE_AT, [cast(map, KIND.map), key.expression], entryType(typeOf(map))));
  const holdsObject = (part: unknown): boolean =>
    part instanceof Segment
      ? !part.step.loop && part.parts.some(holdsObject)
      : part instanceof KeyValue && part.value !== DELETED && !scalarOf(part.value);
  if (!parts.some(holdsObject)) return valueAt(liftEntries(parts));
  const step = (earlier: unknown, part: unknown): unknown => {
    const unlessFirst = (test: Expression, value: unknown) =>
      earlier === DELETED ? value : value === DELETED ? earlier : fork(test, value, earlier);
    if (part instanceof KeyValue) return unlessFirst(strictlyEqual(part.key, key), part.value);
    if (part instanceof Segment && part.step.test)
      return unlessFirst(part.step.test, part.parts.reduce(step, earlier));
    const map = part instanceof Merged ? part.source : liftEntries([part]);
    return unlessFirst(hasKey(map, key), valueAt(map));
  };
  return parts.reduce(step, DELETED);
}

function distinctOccurrences(all: readonly Occurrence[]): Occurrence[] {
  const keys = new Set(all.map(({ entry }) => entry.key));
  if (keys.size === all.length && ![...keys].some(isSymbolic))
    return all.filter(({ entry }) => entry.value !== DELETED);
  const partsFor = (some: readonly Occurrence[]) =>
    some.map(({ test, entry }) => new Segment({ test }, [entry]));
  return all.flatMap((one, index) => {
    const { key, value } = one.entry;
    const isRival = (other: Occurrence) => maySet(other.entry, key);
    const [earlier, later] = [all.slice(0, index).filter(isRival), all.slice(index + 1).filter(isRival)];
    if (value === DELETED) return [];
    const deletions = later
      .filter(({ entry }) => entry.value === DELETED)
      .map(({ test, entry }) => allOf([test, strictlyEqual(entry.key, key)]));
    const test = allOf([one.test, negation(isIn(partsFor(earlier), key)), negation(anyOf(deletions))]);
    return [{ test, entry: new KeyValue(key, valueIn(partsFor(later), key, value)) }];
  });
}

/** Whether a part makes at most one entry for each key of a map, under that key. */
function isOverKeys(part: unknown): boolean {
  const loop = part instanceof Segment ? part.step.loop : undefined;
  const occurrences = part instanceof Segment ? occurrencesIn(part.parts) : undefined;
  const key = occurrences?.length === 1 ? occurrences[0]?.entry.key : undefined;
  return (
    loop !== undefined && isCallOf(KEYS, loop.over) && key instanceof Unknown && key.expression === loop.item
  );
}

function keysOfMap(map: Expression): Expression {
  if (typeOf(map).built) {
    throw unsupported(
      "going through the keys of an object that a loop or a search over values gave",
      "Helm has lost their order. Make the object with Object.fromEntries(), or assign to its keys.",
    );
  }
  return operation(KEYS, [cast(map, KIND.map)]);
}

function keysOfParts(parts: readonly unknown[], of: "object" | "Map" | "Set"): Expression {
  const keysIn = (inside: readonly unknown[]): unknown[] =>
    inside.map((part) => {
      if (part instanceof Segment) return new Segment(part.step, keysIn(part.parts));
      if (part instanceof KeyValue && part.value !== DELETED) return part.key;
      if (!(part instanceof Merged))
        throw unsupported("this mix of adding and deleting keys", "Filter Object.entries() instead.");
      const loop = loopOver(keysOfMap(part.source));
      return new Segment({ loop }, [new Unknown(loop.item)]);
    });
  let keys: unknown[] = [];
  for (const part of parts) {
    const [deletion, ...others] = occurrencesIn([part]) ?? [];
    if (deletion?.entry.value !== DELETED || others.length > 0) {
      keys.push(...keysIn([part]));
      continue;
    }
    const all = liftItems(keys);
    const fewer = operation(
      kindsOf(deletion.entry.key) & KIND.number ? WITHOUT_NUMBER : WITHOUT,
      [all, liftData(deletion.entry.key)],
      typeOf(all),
    );
    const loop = loopOver(liftData(fork(deletion.test, new Unknown(fewer), new Unknown(all))));
    keys = [new Segment({ loop }, [new Unknown(loop.item)])];
  }
  const list = liftItems(keys);
  if (of === "object") return operation(KEY_ORDER, [list], listType(TEXT));
  if (![0, KIND.string, KIND.number].includes(typeOf(list).item?.kinds ?? -1))
    throw unsupported(`a ${of} whose keys are not all texts or all numbers`, "Turn them into text first.");
  return operation(DISTINCT, [list], typeOf(list));
}

/** `key in value`, or with `own` what `Object.hasOwn` says. */
export function hasProperty(value: unknown, key: unknown, own: boolean): unknown {
  return split(value, (leaf) => {
    if (!isObject(leaf) || kindsOf(leaf) & ~(KIND.map | KIND.list))
      throw new TypeError("Cannot look for a key in what is not an object");
    const isReal = !(leaf instanceof Unknown) && !isSymbolic(key);
    const inherited =
      leaf instanceof Unknown ? Object.prototype : (Object.getPrototypeOf(leaf) as object | null);
    if (!own && !isSymbolic(key) && inherited && (key as PropertyKey) in inherited) return true;
    if (isReal && !Array.isArray(leaf) && !logs.has(leaf)) {
      touch("reads", leaf, key);
      return Object.hasOwn(leaf, key as PropertyKey);
    }
    if (leaf instanceof Unknown && kindsOf(leaf) === KIND.list) throw listAsObject();
    const test = anyOf([isIn(spreadParts(leaf), key), own ? FALSE : isInherited(leaf, key)]);
    return fork(facts().simplify(test), true, false);
  });
}
