// `structuredClone` of values. As far as the schema says what they are, they are copied at once. What lies deeper is
// copied when the code reaches for it, and only in the trace of a chart that goes on to change it.
import { COLLECTION, KIND, NIL } from "../value-type.js";
import { split, splitForks } from "./control.js";
import { mapItems } from "./lists.js";
import { addEntry, combine, mapValues } from "./objects.js";
import { state } from "./state.js";
import { kindsOf, Unknown } from "./values.js";

const clones = new WeakSet<object>();

function asClone(map: unknown): unknown {
  clones.add(map as object);
  return map;
}

/** A copy that the chart can change. */
export function changeableCopy(value: unknown): unknown {
  return splitForks(value, (part) => {
    if (!(kindsOf(part) & COLLECTION)) return part;
    if (part instanceof Unknown && kindsOf(part) & ~COLLECTION & ~NIL) return part;
    return split(part, (leaf) => {
      if (kindsOf(leaf) === KIND.list) return mapItems(leaf, (item) => opened(changeableCopy(item)));
      return kindsOf(leaf) === KIND.map ? asClone(mapValues(leaf, (child) => changeableCopy(child))) : leaf;
    });
  });
}

/** The top of a value of any type, as a copy. `keep` gets each copy that it may be. */
export function opened(value: unknown, keep?: (copy: unknown) => void, isItem = false): unknown {
  if (!state.followsCopies || !(kindsOf(value) & COLLECTION)) return value;
  return split(value, (leaf) => {
    const isOpen = kindsOf(leaf) === KIND.map || (kindsOf(leaf) === KIND.list && !isItem);
    if (!(leaf instanceof Unknown) || !isOpen) return leaf;
    const copy =
      kindsOf(leaf) === KIND.map
        ? asClone(combine(leaf))
        : mapItems(leaf, (item) => opened(item, undefined, true));
    keep?.(copy);
    return copy;
  });
}

/** What was read under a key of an object. A clone gets a copy of it in its place. */
export function readFromClone(object: object, key: unknown, value: unknown): unknown {
  return clones.has(object) ? opened(value, (copy) => addEntry(object, key, copy)) : value;
}
