// Reading and writing a property of anything.
import { isArgumentsObject } from "node:util/types";
import { Construct } from "constructs";
import { cast, isKind, typeOf } from "../analysis.js";
import { FALSE, idOf, operandsOf, TRUE, type Expression } from "../expression.js";
import { hasMarker, readMarkers, UNSET } from "../marker.js";
import { KEYS } from "../operators/collections.js";
import { allOf, negation } from "../operators/logic.js";
import { BEFORE, isAscii, SPLIT } from "../operators/text.js";
import { isTraced } from "../session.js";
import { ASCII, COLLECTION, KIND, NIL, OPAQUE } from "../value-type.js";
import { split, splitForks } from "./control.js";
import { compute, liftData } from "./lift.js";
import { itemAt, itemsOf, lengthOf, onlyItem, setItem } from "./lists.js";
import { distinctEntries, isIn, memberOf, readProperty, writeProperty } from "./objects.js";
import { birthOf, born, hasBirth, refuseIf, state, stepsSince, unsupported } from "./state.js";
import { characterAt, textLength, toText } from "./text.js";
import {
  appended,
  DELETED,
  describe,
  flatten,
  Fork,
  isObject,
  isSymbolic,
  kindsOf,
  listBehind,
  Merged,
  partsOfObject,
  Picked,
  settle,
  unknown,
  Unknown,
} from "./values.js";
import { readFromClone } from "./clone.js";
import { isInherited, refusePrototypeKey } from "./inherited.js";
import { changeError } from "./copies.js";
import { append, eachPart, eachTarget } from "./loops.js";

/**
 * What code that was not rewritten gave. A text may stand for an unknown, and a list of constructs may hold some
 * that exist only for some values.
 */
export function revive(value: unknown): unknown {
  if (!isTraced()) return value;
  if (typeof value === "string")
    return hasMarker(value) && value !== UNSET ? unknown(readMarkers(value)) : value;
  if (!Array.isArray(value) || hasBirth(value) || !Construct.isConstruct(value[0])) return settle(value);
  const stepsTo = (construct: object) => stepsSince(state.route, birthOf(construct));
  return born(
    (value as object[]).reduce<unknown[]>((parts, one) => appended(parts, stepsTo(one), [one]), []),
  );
}

export const propertyKey = (key: unknown) => (typeof key === "symbol" ? key : flatten(toText(key)));

const PROTOTYPES = new Map<number, object>([
  [KIND.boolean, Boolean.prototype],
  [KIND.number, Number.prototype],
  [KIND.string, String.prototype],
  [KIND.list, Array.prototype],
  [KIND.map, Object.prototype],
]);

const isIndex = (key: unknown) =>
  kindsOf(key) === KIND.number || (typeof key === "string" && /^(0|[1-9]\d*)$/.test(key));

/** `object[key]` */
export function get(object: unknown, given: unknown): unknown {
  const [value, key] = [flatten(object), settle(given)];
  if (value instanceof Fork) return splitForks(value, (leaf) => get(leaf, key));
  if (key instanceof Fork && !isSymbolic(key.yes)) return splitForks(key, (leaf) => get(value, leaf));
  if (
    value instanceof Picked &&
    typeof key === "string" &&
    kindsOf(value) === KIND.map &&
    !(key in Object.prototype)
  ) {
    const fields = born([]);
    eachPart(value.candidates, (item) => append(fields, [get(item, key)]));
    return onlyItem(fields);
  }
  if (value instanceof Unknown)
    return getOfUnknown(
      value instanceof Picked && kindsOf(value) === KIND.map ? new Unknown(value.read()) : value,
      key,
    );
  if (isArgumentsObject(value) && (key === "length" || isIndex(key))) return get(born([...value]), key);
  if (Array.isArray(value) || (typeof value === "string" && isSymbolic(key))) {
    if (isSymbolic(key) && !isIndex(key)) return split(key, (leaf) => getOfSequence(value, leaf));
    if (key === "length" || isIndex(key)) return getOfSequence(value, key);
  }
  if ((value instanceof Map || value instanceof Set) && key === "size")
    return lengthOf(distinctEntries(partsOfObject(value), "Set"));
  if (isObject(value)) {
    const name = propertyKey(key);
    refuseInherited(value, name);
    return revive(readFromClone(value, name, readProperty(value, name)));
  }
  if (value === undefined || value === null)
    throw new TypeError(
      `Cannot read properties of ${value} (reading '${isSymbolic(key) ? "a key" : String(key)}')`,
    );
  return isSymbolic(key) ? undefined : (value as Record<PropertyKey, unknown>)[key as PropertyKey];
}

function getOfSequence(value: unknown, key: unknown): unknown {
  const text = kindsOf(value) === KIND.string ? cast(liftData(value), KIND.string) : undefined;
  if (key === "length") return text ? textLength(text) : lengthOf(itemsOf(value));
  if (kindsOf(key) === KIND.string && isSymbolic(key))
    throw unsupported("a text from the values as an index", "Use Number() on it.");
  if (!isIndex(key)) return undefined;
  const index = typeof key === "string" ? Number(key) : key;
  if (text) return characterAt(text, index);
  return (index === 0 ? firstPiece(value) : undefined) ?? itemAt(value, index);
}

/** A split text always has a first piece, which spares the check that it is there. */
function firstPiece(list: unknown): unknown {
  const whole = Array.isArray(list) && list.length === 1 ? listBehind(list[0]) : undefined;
  const [text, separator] = (whole && operandsOf(SPLIT, whole)) ?? [];
  if (!text || separator?.node !== "literal" || !separator.value) return undefined;
  return compute(BEFORE, [unknown(text), separator.value], isAscii(text) ? ASCII : undefined);
}

function getOfUnknown(value: Unknown, key: unknown): unknown {
  const { expression } = value;
  const what = isSymbolic(key) ? "a key" : `its ${String(key)}`;
  refuseIf(
    isKind(expression, NIL),
    `${describe(value)} is not set, so ${what} cannot be read`,
    "Use ?. or give it a default.",
  );
  refuseInherited(value, key);
  const kinds = kindsOf(value);
  const isBuiltIn =
    !isSymbolic(key) &&
    [...PROTOTYPES].some(([kind, prototype]) => kind & kinds && (key as PropertyKey) in prototype);
  const hasIndexes = kinds & (KIND.list | KIND.string) && (isSymbolic(key) || isIndex(key));
  const { prototype, fields = {} } = typeOf(expression);
  if (
    typeof key === "string" &&
    prototype &&
    prototype !== OPAQUE &&
    key in prototype &&
    !Object.hasOwn(fields, key)
  )
    return Reflect.get(prototype, key, value) as unknown;
  if (!isBuiltIn && !hasIndexes)
    return typeof key === "symbol" || !(kinds & KIND.map)
      ? undefined
      : settle(new Unknown(memberOf(expression, propertyKey(key))));

  return split(value, (leaf) => {
    const kind = kindsOf(leaf);
    if (kind & (KIND.list | KIND.string) && (key === "length" || isSymbolic(key) || isIndex(key)))
      return getOfSequence(leaf, key);
    const isOwn =
      isSymbolic(key) ||
      Object.hasOwn(fields, key as PropertyKey) ||
      !((key as PropertyKey) in Object.prototype);
    if (kind === KIND.map && isOwn)
      return typeof key === "symbol" ? undefined : new Unknown(memberOf(expression, propertyKey(key)));
    return isSymbolic(key)
      ? undefined
      : (Reflect.get(PROTOTYPES.get(kind) ?? {}, key as PropertyKey) as unknown);
  });
}

/** `object[key] = value`. DELETED as the value deletes the key. */
export function set(object: unknown, name: unknown, value: unknown): unknown {
  eachTarget(object, (target) => {
    if (!(kindsOf(target) & COLLECTION))
      throw new TypeError(
        `Cannot set properties of ${target instanceof Unknown ? describe(target) : String(target)}`,
      );
    const key = settle(name);
    const isItem = key === "length" || isSymbolic(key) || isIndex(key);
    if (
      kindsOf(target) === KIND.list &&
      !isItem &&
      (target instanceof Unknown || stepsSince(birthOf(target as object)).length > 0)
    )
      refuseIf(TRUE, `a list is given the key ${String(key)}`, "Test with Array.isArray() first.");
    else if (target instanceof Unknown) throw changeError(target, "{ ...object }");
    else if (Array.isArray(target) && isItem)
      setItem(target, key, typeof value === "symbol" ? undefined : value);
    else {
      if (value !== DELETED) refusePrototypeKey(target as object, propertyKey(key));
      writeProperty(target as object, propertyKey(key), value);
    }
  });
  return value;
}

/** Whether a key comes from a loop over the keys of the same map. */
function isOwnKey(parts: readonly unknown[], key: Expression): boolean {
  const over = key.node === "variable" ? key.itemOf : undefined;
  const [map] = (over && operandsOf(KEYS, over)) ?? [];
  const isThatMap = (part: unknown) =>
    part instanceof Merged &&
    map &&
    [map, ...(map.node === "call" ? map.operands : [])].some((one) => idOf(one) === idOf(part.source));
  return parts.some(isThatMap);
}

function refuseInherited(object: object, key: unknown): void {
  const test = kindsOf(object) & KIND.map ? isInherited(object, key) : FALSE;
  if (test === FALSE) return;
  const parts =
    object instanceof Unknown ? [new Merged(cast(object.expression, KIND.map))] : partsOfObject(object);
  if (isOwnKey(parts, liftData(key))) return;
  refuseIf(
    allOf([test, negation(isIn(parts, key))]),
    `${describe(key)} is a key that every object inherits, such as "constructor"`,
    "Use a Map, or test with Object.hasOwn().",
  );
}
