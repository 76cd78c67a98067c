// Sorting a list whose items or order depend on values.
import { typeOf } from "../analysis.js";
import { operation } from "../expression.js";
import { BY_RANK, DISTINCT, LIST_LENGTH, SORTED_TEXTS } from "../operators/collections.js";
import { negation } from "../operators/logic.js";
import { SAME_NUMBER } from "../operators/numbers.js";
import { itemType, KIND } from "../value-type.js";
import { branchOn } from "./control.js";
import { liftData, liftItems } from "./lift.js";
import {
  arrayOf,
  hasSegments,
  itemsOf,
  lengthOf,
  mapItems,
  ownArray,
  replaceItems,
  type ItemCallback,
} from "./lists.js";
import { append, eachPart } from "./loops.js";
import { isGreater } from "./numbers.js";
import { refuseWideCharacters } from "./patterns.js";
import { born, refuseIf, unsupported } from "./state.js";
import { isSymbolic } from "./values.js";

function sortedAsTexts(parts: readonly unknown[]): unknown[] {
  if (!hasSegments(parts) && !parts.some(isSymbolic)) return born(parts.toSorted());
  const items = liftItems(parts);
  if (itemType(typeOf(items)).kinds & ~KIND.string)
    throw unsupported(
      "sort() without an argument on items that are not texts",
      "Give it a function: (a, b) => a - b.",
    );
  eachPart(parts, (item) => refuseWideCharacters(liftData(item), "Do not sort such texts."));
  return arrayOf(operation(SORTED_TEXTS, [items], typeOf(items)));
}

/** Helm has no sort by a function. An item's place is the number of items that the function puts before it. */
function sortedByRank(parts: readonly unknown[], compare: ItemCallback): unknown[] {
  const items = liftItems(parts);
  if (itemType(typeOf(items)).kinds & KIND.undefined)
    throw unsupported("sorting a list that may hold undefined", "Remove such items with filter() first.");
  const ranks = mapItems(arrayOf(items), (item, index) => {
    const earlier = born([]);
    const count = () => append(earlier, [true]);
    // As in V8, the later of two items is the first argument, and moves ahead only if the result is negative.
    mapItems(arrayOf(items), (other, place) =>
      branchOn(
        isGreater(place, index),
        () => branchOn(isGreater(0, compare(other, item)), count),
        () =>
          branchOn(isGreater(index, place), () =>
            branchOn(negation(isGreater(0, compare(item, other))), count),
          ),
      ),
    );
    return lengthOf(earlier);
  });
  const places = liftItems(ranks);
  const counts = [operation(DISTINCT, [places], typeOf(places)), items].map((one) =>
    operation(LIST_LENGTH, [one]),
  );
  refuseIf(
    negation(operation(SAME_NUMBER, counts)),
    "the function given to sort() contradicts itself",
    "Compare one key of both items, as in (a, b) => a.port - b.port.",
  );
  return arrayOf(operation(BY_RANK, [items, places], typeOf(items)));
}

function sorted(list: unknown, compare?: ItemCallback): unknown[] {
  const parts = itemsOf(list);
  if (!compare) return sortedAsTexts(parts);
  if (hasSegments(parts)) return sortedByRank(parts, compare);
  let isDecided = true as boolean;
  const result = parts.toSorted((a, b) => {
    const order = compare(a, b);
    isDecided &&= !isSymbolic(order);
    return isDecided ? Number(order) : 0;
  });
  return isDecided ? born(result) : sortedByRank(parts, compare);
}

export const SORT_METHODS = {
  toSorted: sorted,
  sort: (list: unknown, compare?: ItemCallback) => replaceItems(list, sorted(ownArray(list), compare)),
};
