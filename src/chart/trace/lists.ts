// Arrays whose items depend on values. Callbacks arrive as ordinary functions.
import { cast, isKind, isPresent, loopOver, typeOf } from "../analysis.js";
import { idOf, literal, operandsOf, operation, type Expression } from "../expression.js";
import {
  COUNT_TO,
  FIRST_ITEM,
  INCLUDES,
  KEYS,
  LIST_LENGTH,
  MOST_ROUNDS,
  REVERSED,
  SUBLIST,
} from "../operators/collections.js";
import { anyOf, negation, NOT } from "../operators/logic.js";
import { SPLIT } from "../operators/text.js";
import { itemType, KIND, NIL, UNDEFINED, union } from "../value-type.js";
import { strictlyEqual } from "./compare.js";
import { block, branch, branchOn, jump, split, splitForks } from "./control.js";
import { liftData, liftItems } from "./lift.js";
import { append, cellOf, eachPart, readCell, store, writeCell } from "./loops.js";
import { add, integerOf, isBetween, isGreater, readerOf } from "./numbers.js";
import { changeError, ITEMS, noteChange, refuseOutdated } from "./copies.js";
import { distinctEntries } from "./objects.js";
import { birthOf, born, facts, refuseIf, state, stepsSince, testOf, touch, unsupported } from "./state.js";
import {
  KeyValue,
  boolean,
  describe,
  isRecord,
  Picked,
  wholeOf,
  eitherParts,
  fork,
  Fork,
  isSymbolic,
  kindsOf,
  listBehind,
  logs,
  partsOfArray,
  partsOfFork,
  partsOfObject,
  Segment,
  segmentOver,
  settle,
  truthOf,
  unknown,
  Unknown,
} from "./values.js";

export type ItemCallback = (...parameters: unknown[]) => unknown;

export const hasSegments = (parts: readonly unknown[]) => parts.some((part) => part instanceof Segment);

/** Each KeyValue among parts, as an item. */
export function mapEntryParts(
  parts: readonly unknown[],
  item: (key: unknown, value: unknown) => unknown,
): unknown[] {
  const items = born([]);
  eachPart(parts, (part) => part instanceof KeyValue && append(items, [item(part.key, settle(part.value))]));
  return items;
}

/** What going through a value gives, as items and segments. */
export function itemsOf(input: unknown): readonly unknown[] {
  const value = settle(input);
  if (Array.isArray(value)) return partsOfArray(value);
  if (value instanceof Fork) {
    if (kindsOf(value) & NIL) return itemsOf(splitForks(value, (leaf) => born([...itemsOf(leaf)])));
    return partsOfFork(value, itemsOf);
  }
  if (value instanceof Unknown) {
    const expression = wholeOf(value);
    refuseOutdated(expression, ITEMS);
    if (kindsOf(value) === KIND.string) return [segmentOver(operation(CHARACTERS, [expression]))];
    const remedy = "Test for that first, or give it a default with ?? [].";
    refuseIf(
      negation(isKind(expression, KIND.list)),
      `${describe(value)} is not a list, but is gone through`,
      remedy,
    );
    return kindsOf(value) & KIND.list ? [segmentOver(expression)] : [];
  }
  if (value instanceof Map || value instanceof Set) {
    const entries = distinctEntries(partsOfObject(value), value instanceof Map ? "Map" : "Set");
    return mapEntryParts(entries, (key, held) => (value instanceof Map ? born([key, held]) : key));
  }
  return [...(value as Iterable<unknown>)];
}

const CHARACTERS = {
  ...SPLIT,
  value: (text: unknown) => Array.from(String(text)),
  go: (text: { text: string }) => `splitList "" ${text.text}`,
};

/** `for (const item of value)`, which sees the items that its body adds. */
export function forOf(value: unknown, visit: (item: unknown) => unknown): void {
  const list = settle(value);
  const isLive = Array.isArray(list) || ((list instanceof Set || list instanceof Map) && !logs.has(list));
  if (isLive) touch("reads", list);
  eachPart(isLive ? list : itemsOf(list), (item) => visit(list instanceof Map ? born(item) : settle(item)));
}

/** The map, if there is one item for each key that it has of those that its schema lists. */
function mapBehind(segments: readonly Segment[]): Expression | undefined {
  const members = segments.map(({ step: { test }, parts }) => {
    const [[subject] = []] = ((test && operandsOf(NOT, test)) ?? []).map((one) =>
      one.node === "call" ? one.operands : [],
    );
    const isOne = parts.length === 1 && !hasSegments(parts);
    return isOne && test && subject?.node === "member" && idOf(isPresent(subject)) === idOf(test)
      ? subject
      : undefined;
  });
  const map = members[0]?.of;
  if (map?.node !== "member" || members.some((one) => !one || idOf(one.of) !== idOf(map))) return undefined;
  const { fields = {}, rest, built } = typeOf(map);
  const keys = members.map((one) => one?.key).sort();
  return !built && rest?.kinds === 0 && keys.join() === Object.keys(fields).sort().join() ? map : undefined;
}

export function lengthOf(parts: readonly unknown[]): unknown {
  const segments = parts.filter((part) => part instanceof Segment);
  const blank = (part: unknown): unknown =>
    part instanceof Segment
      ? listBehind(part)
        ? part
        : new Segment(part.step, part.parts.map(blank))
      : true;
  const fixed = parts.length - segments.length;
  const map = fixed === 0 ? mapBehind(segments) : undefined;
  if (map) return new Unknown(operation(LIST_LENGTH, [operation(KEYS, [cast(map, KIND.map)])]));
  return segments.length === 0
    ? fixed
    : add(new Unknown(operation(LIST_LENGTH, [liftItems(segments.map(blank))])), fixed);
}

/** Visits each item with its index, if the callback can take one. */
function eachItem(
  list: unknown,
  { length }: ItemCallback,
  visit: (item: unknown, index: unknown) => unknown,
  first = 1,
): void {
  const parts = [...itemsOf(list)];
  const fixed = parts.findIndex((part) => part instanceof Segment);
  const last = parts.at(-1);
  const loop = fixed === parts.length - 1 && last instanceof Segment ? last.step.loop : undefined;
  const isOneEach = loop && last instanceof Segment && last.parts.length === 1 && !hasSegments(last.parts);
  const usesKey =
    isOneEach && typeOf(loop.over).kinds === KIND.list && !state.route.some((step) => step.loop === loop);
  if (fixed < 0 || usesKey) {
    for (const [index, part] of parts.entries())
      eachPart([part], (item) =>
        visit(settle(item), part === last && usesKey ? add(index, new Unknown(loop.key)) : index),
      );
  } else if (length > 0 && length <= first) {
    eachPart(parts, (item) => visit(settle(item), undefined));
  } else {
    const counter = cellOf("index", 0);
    eachPart(parts, (item) => {
      const index = readCell(counter);
      writeCell(counter, add(index, 1));
      visit(settle(item), index);
    });
  }
}

/** A new array of what `make` gives for each item. */
function collect(
  list: unknown,
  callback: ItemCallback,
  make: (result: unknown, item: unknown, add: (parts: readonly unknown[]) => void) => unknown,
) {
  const made = born([]);
  eachItem(list, callback, (item, index) =>
    make(callback(item, index, list), item, (parts) => append(made, parts)),
  );
  return made;
}

export const mapItems = (list: unknown, callback: ItemCallback): unknown[] =>
  collect(list, callback, (result, _, put) => put([result]));

function flatParts(value: unknown, put: (parts: readonly unknown[]) => void): void {
  if (kindsOf(settle(value)) & KIND.list)
    split(value, (leaf) => put(kindsOf(leaf) === KIND.list ? itemsOf(leaf) : [leaf]));
  else put([value]);
}

/** What `pick` gives for the first item that passes, or else `otherwise`. */
function search(
  list: unknown,
  callback: ItemCallback,
  pick: (item: unknown, index: unknown) => unknown,
  otherwise: unknown,
  wanted = true,
) {
  return block((target) => {
    eachItem(list, callback, (item, index) => {
      const passes = truthOf(callback(item, index, list));
      branchOn(wanted ? passes : negation(passes), () => jump(target, pick(item, index)));
    });
    return otherwise;
  });
}

export const someItem = (list: unknown, callback: ItemCallback) => search(list, callback, () => true, false);

const withIndex =
  (callback: ItemCallback): ItemCallback =>
  (item, index, list) =>
    callback(item, index, list);

function includes(list: unknown, item: unknown): unknown {
  const parts = itemsOf(list);
  if (!hasSegments(parts)) return boolean(anyOf(parts.map((part) => strictlyEqual(part, item))));
  const items = liftItems(parts);
  const areTexts = itemType(typeOf(items)).kinds === KIND.string && kindsOf(item) === KIND.string;
  if (areTexts) return boolean(operation(INCLUDES, [items, liftData(item)]));
  return someItem(list, (candidate) => boolean(strictlyEqual(candidate, item)));
}

export const arrayOf = (list: Expression): unknown[] => born([segmentOver(list)]);

/** The greatest place that a list or text can have. */
export const END = 2 ** 31;

/** A place for `slice`, where undefined means `otherwise`. */
export function placeOf(place: unknown, otherwise: number): Expression {
  if (typeof place === "number") return literal(Math.max(-END, Math.min(END, Math.trunc(place) || 0)));
  return integerOf(
    branchOn(
      strictlyEqual(place, undefined),
      () => otherwise,
      () => place,
    ),
  );
}

export function slice(list: unknown, start?: unknown, end?: unknown): unknown[] {
  const parts = itemsOf(list);
  const [from, to] = [placeOf(start, 0), placeOf(end, END)];
  if (from.node === "literal" && to.node === "literal") {
    const [first, last] = [Number(from.value), Number(to.value)];
    const reach = Math.min(first, last) < 0 ? END : last === END ? first : last;
    if (!hasSegments(parts.slice(0, Math.max(first, reach)))) return born(parts.slice(first, last));
  }
  const items = liftItems(parts);
  return arrayOf(operation(SUBLIST, [items, from, to], typeOf(items)));
}

/** `list[index]` */
export function itemAt(list: unknown, index: unknown): unknown {
  const parts = itemsOf(list);
  if (
    typeof index === "number" &&
    (!Number.isInteger(index) || !hasSegments(parts.slice(0, Math.max(0, index + 1))))
  )
    return settle(parts[index]);
  const [only] = parts;
  const loop =
    parts.length === 1 && only instanceof Segment && only.parts.length === 1 ? only.step.loop : undefined;
  // Of `version.split(".").map(Number)`, only the parts that the code takes need be numbers.
  const read = loop && readerOf((only as Segment).parts[0], loop.item);
  if (read && typeOf(loop.over).kinds === KIND.list) {
    const text = liftData(itemAt(arrayOf(loop.over), index));
    return branchOn(isPresent(text), () => read(cast(text, KIND.string)));
  }
  if (!hasSegments(parts))
    return parts.reduceRight(
      (later, item, at) => fork(facts().simplify(strictlyEqual(index, at)), item, later),
      undefined,
    );
  return branchOn(
    isGreater(0, index),
    () => undefined,
    () => (canPick(parts) ? pickAt(list, index) : firstOf(index === 0 ? parts : slice(list, index))),
  );
}

function firstOf(parts: readonly unknown[]): unknown {
  const items = liftItems(parts);
  const type = itemType(typeOf(items));
  const first = (itsType: typeof type) => new Unknown(operation(FIRST_ITEM, [items], itsType));
  // Only the list's length tells an item that is null from none.
  return type.kinds & KIND.null
    ? fork(items, first(union(type, UNDEFINED)), undefined)
    : first(union(type, UNDEFINED));
}

function leavesOf(part: unknown): unknown[] {
  if (part instanceof Segment) return part.parts.flatMap(leavesOf);
  return part instanceof Fork ? [part.yes, part.no].flatMap(leavesOf) : [part];
}

/** Whether the items are all lists or all plain objects, and the chart made some of them. */
function canPick(parts: readonly unknown[]): boolean {
  if (!state.followsCopies || !hasSegments(parts)) return false;
  const leaves = parts.flatMap(leavesOf);
  const own = leaves.filter((leaf) => !(leaf instanceof Unknown) || leaf instanceof Picked);
  const isOf = (kind: number) => leaves.every((leaf) => kindsOf(leaf, false) === kind);
  const isPlain = own.every((leaf) => leaf instanceof Picked || isRecord(leaf) || Array.isArray(leaf));
  return own.length > 0 && isPlain && (isOf(KIND.map) || isOf(KIND.list));
}

/** The only item among some parts. */
export function onlyItem(parts: readonly unknown[]): unknown {
  if (!canPick(parts)) return firstOf(parts);
  const kind = kindsOf(parts.flatMap(leavesOf)[0], false);
  return new Picked(parts, () => cast(liftData(firstOf(parts)), kind));
}

function pickAt(list: unknown, index: unknown): unknown {
  const chosen = born([]);
  const keep = (item: unknown, place: unknown) =>
    branchOn(strictlyEqual(place, index), () => append(chosen, [item]));
  eachItem(list, keep, keep);
  return branchOn(isBetween(index, 0, lengthOf(itemsOf(list))), () => onlyItem(chosen));
}

const findIndex = (list: unknown, callback: ItemCallback) =>
  search(list, withIndex(callback), (_, index) => index, -1);

/** `list.at(index)` */
function at(list: unknown, index: unknown = 0): unknown {
  const parts = itemsOf(list);
  const isFixed = typeof index === "number" && index < 0 && !hasSegments(parts.slice(index));
  if (isFixed) return settle(parts.at(index));
  return itemAt(
    list,
    branchOn(
      isGreater(0, index),
      () => add(lengthOf(parts), index),
      () => index,
    ),
  );
}

function reduce(list: unknown, callback: ItemCallback, ...initial: unknown[]): unknown {
  if (initial.length === 0) {
    const isEmpty = strictlyEqual(lengthOf(itemsOf(list)), 0);
    branchOn(isEmpty, () => {
      throw new TypeError("Reduce of empty array with no initial value");
    });
    const rest: ItemCallback = (total, item, index) =>
      callback(total, item, callback.length > 2 ? add(index, 1) : undefined, list);
    const first = itemAt(list, 0);
    const certain =
      first instanceof Unknown
        ? new Unknown(
            operation(FIRST_ITEM, [liftItems(itemsOf(list))], itemType(typeOf(liftItems(itemsOf(list))))),
          )
        : first;
    return reduce(slice(list, 1), rest, certain);
  }
  const total = cellOf("total", initial[0]);
  const step = (item: unknown, index: unknown) => {
    const before = readCell(total);
    const after = callback(before, item, index, list);
    if (after !== before) writeCell(total, after);
  };
  eachItem(list, callback, step, 2);
  return readCell(total);
}

function reversed(list: unknown): unknown[] {
  const parts = itemsOf(list);
  if (!hasSegments(parts)) return born(parts.toReversed());
  const items = liftItems(parts);
  return arrayOf(operation(REVERSED, [items], typeOf(items)));
}

export function ownArray(list: unknown): unknown[] {
  if (Array.isArray(list)) return list;
  throw list instanceof Unknown
    ? changeError(list, "[...list]")
    : new TypeError("Cannot change what is not a list");
}

/** Gives an array other items, where the tests that were entered since it was made hold. */
export function replaceItems(list: unknown, parts: readonly unknown[]): unknown[] {
  const array = ownArray(list);
  noteChange(array, ITEMS);
  const steps = stepsSince(birthOf(array));
  if (steps.some(({ loop }) => loop))
    throw unsupported(
      "changing a list other than by push() in a loop over values",
      "Build it with push(), map() or filter().",
    );
  store(array, steps.length === 0 ? [...parts] : eitherParts(testOf(steps), parts, [...array]));
  return array;
}

function removeEnd(list: unknown, item: unknown, rest: readonly unknown[]): unknown {
  replaceItems(list, rest);
  return item;
}

/** 0, 1 and so on, below a number. */
export function countTo(end: unknown): unknown[] {
  const count = integerOf(end);
  refuseIf(
    isGreater(unknown(count), MOST_ROUNDS),
    `a loop runs more than ${MOST_ROUNDS} times`,
    "Give the value a maximum in the schema.",
  );
  const loop = loopOver(cast(operation(COUNT_TO, [count]), KIND.list));
  return born([new Segment({ loop }, [new Unknown(loop.item)])]);
}

/** What `push` returns. Reading it would make a loop carry the list, so it is computed only if the code uses it. */
export class Deferred {
  constructor(readonly compute: () => unknown) {}
}

type ListMethod = (list: unknown, ...parameters: never[]) => unknown;

export const LIST_METHODS: Readonly<Record<string, ListMethod>> = {
  map: mapItems,
  filter: (list, keep: ItemCallback) =>
    collect(list, keep, (passes, item, put) => branch(passes, () => put([settle(item)]))),
  flatMap: (list, callback: ItemCallback) =>
    collect(list, callback, (result, _, put) => flatParts(result, put)),
  flat(list, depth: unknown = 1) {
    if (depth !== 1) throw unsupported("flat() with a depth", "Call flat() once for each level.");
    return collect(
      list,
      (item) => item,
      (result, _, put) => flatParts(result, put),
    );
  },
  forEach: (list, callback: ItemCallback) =>
    eachItem(list, callback, (item, index) => callback(item, index, list)),
  some: someItem,
  every: (list, callback: ItemCallback) => search(list, callback, () => false, true, false),
  find: (list, callback: ItemCallback) =>
    canPick(itemsOf(list))
      ? pickAt(list, findIndex(list, callback))
      : search(list, callback, (item) => item, undefined),
  findLast(list, callback: ItemCallback) {
    if (callback.length > 1) throw unsupported("findLast() with an index", "Use filter() and at(-1).");
    return search(reversed(list), callback, (item) => item, undefined);
  },
  findIndex,
  indexOf: (list, item: unknown) =>
    search(
      list,
      withIndex((candidate) => boolean(strictlyEqual(candidate, item))),
      (_, index) => index,
      -1,
    ),
  includes,
  reduce,
  slice,
  at,
  concat(list, ...others: unknown[]) {
    const all = born([...itemsOf(list)]);
    eachPart(others, (other) => flatParts(other, (parts) => append(all, parts)));
    return all;
  },
  entries: (list) => mapItems(list, (item, index) => born([index, item])),
  keys: (list) => mapItems(list, (_, index) => index),
  values: (list) => born([...itemsOf(list)]),

  toReversed: reversed,

  reverse: (list) => replaceItems(list, reversed(ownArray(list))),
  push(list, ...items: unknown[]) {
    append(ownArray(list), items);
    return new Deferred(() => lengthOf(itemsOf(list)));
  },
  unshift(list, ...items: unknown[]) {
    replaceItems(list, [...items, ...itemsOf(list)]);
    return new Deferred(() => lengthOf(itemsOf(list)));
  },
  pop: (list) => removeEnd(list, at(list, -1), slice(list, 0, -1)),
  shift: (list) => removeEnd(list, itemAt(list, 0), slice(list, 1)),
  splice(list, start: unknown, count: unknown = END, ...items: unknown[]) {
    const tail = slice(list, start);
    const amount = branchOn(
      isGreater(0, count),
      () => 0,
      () => count,
    );
    return removeEnd(list, slice(tail, 0, amount), [
      ...slice(list, 0, start ?? 0),
      ...items,
      ...slice(tail, amount),
    ]);
  },
};

/** `list[index] = value` */
export function setItem(list: unknown[], index: unknown, value: unknown): void {
  const parts = [...partsOfArray(list)];
  if (index === "length") {
    refuseIf(
      isGreater(value, lengthOf(parts)),
      "a list is given a length past its end",
      "Add items with push().",
    );
    replaceItems(list, slice(list, 0, value));
  } else if (!isSymbolic(index) && !hasSegments(parts.slice(0, Number(index) + 1))) {
    parts[Number(index)] = value;
    replaceItems(list, parts);
  } else {
    refuseIf(
      negation(isBetween(index, 0, lengthOf(parts))),
      "an item past the end of a list is assigned to",
      "Add items with push().",
    );
    const place = isSymbolic(index) ? index : Number(index);
    replaceItems(
      list,
      mapItems(list, (item, at) => fork(facts().simplify(strictlyEqual(at, place)), value, item)),
    );
  }
}
