import { groupBy } from "./memo.js";

/** The largest set of items that have one key. On a tie, the first. */
export function largestGroup<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  const groups = groupBy(items, (item) => JSON.stringify([keyOf(item)]));
  return [...groups.values()].sort((a, b) => b.length - a.length)[0] ?? [];
}

export function mostCommon<Item>(items: readonly Item[]): Item | undefined {
  return largestGroup(items, (item) => item)[0];
}

export function isMajority(some: number, all: number): boolean {
  return some * 2 > all;
}
