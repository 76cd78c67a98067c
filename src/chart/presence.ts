// The tests under which a value is present, a list or map has content, or a part of a map sets a key.
import { byIdentity } from "../base/memo.js";
import { choose, eitherTest, isPresent, kindOf, loopOver, someRound, typeOf, uncast } from "./analysis.js";
import {
  ABSENT,
  FALSE,
  idOf,
  isAbsent,
  isCallOf,
  literal,
  operandsOf,
  operation,
  TRUE,
  type Each,
  type Expression,
  type Field,
  type ListOf,
  type MapOf,
  type Part,
  type Spread,
} from "./expression.js";
import { HAS_KEY, KEY_ORDER, KEYS, LIST_LENGTH } from "./operators/collections.js";
import { ALL, allOf, anyOf, negation, SAME_TEXT } from "./operators/logic.js";
import { JOINED } from "./operators/text.js";
import { entryType, itemType, NIL } from "./value-type.js";

export const isCollection = (expression: Expression): expression is MapOf | ListOf =>
  expression.node === "map" || expression.node === "list";

/** Whether a choice is better written as `if` and `else` than as one value. */
export function branches(expression: Expression): boolean {
  if (expression.node !== "choice") return isCollection(expression) || isAbsent(expression);
  return [expression.yes, expression.no].some((side) => side.node !== "choice" && branches(side));
}

/** The test that an expression is not nil. */
export function presenceOf(expression: Expression): Expression {
  if (!(typeOf(expression).kinds & NIL)) return TRUE;
  if (expression.node !== "choice" || !branches(expression)) return isPresent(expression);
  return eitherTest(expression.test, presenceOf(expression.yes), presenceOf(expression.no));
}

/** The test that a list or map is not empty. */
export function hasContent(collection: MapOf | ListOf): Expression {
  const adds = (part: Part): Expression => {
    if (part.node === "when") return allOf([part.test, anyOf(part.parts.map(adds))]);
    if (part.node === "each") return someRound(part.loop, anyOf(part.parts.map(adds)));
    if (part.node === "spread") return isCollection(part.of) ? hasContent(part.of) : part.of;
    return part.node === "field" ? (part.value ? presenceOf(part.value) : FALSE) : presenceOf(part);
  };
  if (collection.node === "list") return anyOf(listParts(collection).map(adds));
  if (onlyAdds(collection)) return anyOf(collection.parts.map(adds));
  const leaves = leavesOf(collection.parts);
  const stays = leaves.map(({ test, part }, index) => {
    if (part.node !== "field") return undefined;
    const removals = leaves.slice(index + 1).filter((later) => mayRemove(later.part));
    const removed = anyOf(removals.map((later) => allOf([later.test, sets(later.part, part.key)])));
    // A later part that sets this key may also give it a value, which `stays` of a field then says.
    return {
      test: allOf([test, adds(part), negation(removed)]),
      isExact: removals.every((one) => one.part.node === "field"),
    };
  });
  if (stays.some((one) => one?.test.node === "literal" && one.test.value)) return TRUE;
  if (stays.every((one) => one?.isExact)) return anyOf(stays.map((one) => one?.test ?? FALSE));
  return { ...collection, parts: collection.parts.map(keysOnly) };
}

function mayRemove(part: Part): boolean {
  if (part.node === "when" || part.node === "each") return part.parts.some(mayRemove);
  if (part.node === "spread") return (entryType(typeOf(part.of)).kinds & NIL) !== 0;
  return part.node === "field" && (!part.value || (typeOf(part.value).kinds & NIL) !== 0);
}

/** A part of a map with `true` for each value that is present, since the values do not decide whether it is empty. */
function keysOnly(part: Part): Part {
  if (part.node === "when" || part.node === "each") return { ...part, parts: part.parts.map(keysOnly) };
  if (part.node !== "field" || !part.value || part.value.node === "member") return part;
  return { ...part, value: choose(presenceOf(part.value), TRUE, ABSENT) };
}

/** A list's parts, with a loop in place of a spread that may bring nil which must go. */
export function listParts({ parts, nil }: ListOf): readonly Part[] {
  const expand = (part: Part): Part => {
    if (part.node === "when" || part.node === "each") return { ...part, parts: part.parts.map(expand) };
    const mayBringNil = part.node === "spread" && itemType(typeOf(part.of)).kinds & NIL;
    if (!mayBringNil || nil !== "dropped") return part;
    const loop = loopOver(part.of);
    return { node: "each", loop, parts: [loop.item] };
  };
  return parts.map(expand);
}

/** One part of a map, with the tests around it. */
export interface MapLeaf {
  readonly test: Expression;
  readonly part: Field | Spread | Each;
}

export function leavesOf(parts: readonly Part[], test: Expression = TRUE): MapLeaf[] {
  return parts.flatMap((part): MapLeaf[] => {
    if (part.node === "when") return leavesOf(part.parts, allOf([test, part.test]));
    if (part.node === "each" && !hasDistinctKeys(part)) {
      const of: MapOf = { node: "map", nil: "kept", parts: [removingByNil(part)] };
      return [{ test, part: { node: "spread", of } }];
    }
    return part.node === "field" || part.node === "spread" || part.node === "each" ? [{ test, part }] : [];
  });
}

/** A map that is spread into another can remove a key from that one only by holding nil under it. */
export function removingByNil(part: Part): Part {
  if (part.node === "when" || part.node === "each") return { ...part, parts: part.parts.map(removingByNil) };
  return part.node === "field" && !part.value ? { ...part, value: ABSENT } : part;
}

/** Whether no two rounds of a loop can set the same key. */
function hasDistinctKeys({ loop, parts }: Each): boolean {
  const [only, ...others] = parts.flatMap((part) => (part.node === "when" ? part.parts : [part]));
  if (only?.node !== "field" || others.length > 0) return false;
  const holes = (operandsOf(JOINED, only.key) ?? [only.key]).filter((piece) => piece.node !== "literal");
  const overKeys = isCallOf(KEYS, loop.over) || isCallOf(KEY_ORDER, loop.over);
  return holes.length === 1 && (holes[0] === loop.key || (overKeys && holes[0] === loop.item));
}

export const fixedKey = (part: Part) =>
  part.node === "field" && part.key.node === "literal" ? String(part.key.value) : undefined;

/** Whether no part of a map can take away what an earlier one set. */
function onlyAdds({ parts }: MapOf): boolean {
  const leaves = leavesOf(parts).map(({ part }) => part);
  return leaves.every((part, index) => {
    if (part.node === "spread") return !typeOf(part.of).built;
    if (part.node === "each") return index === 0;
    if (part.value && !(typeOf(part.value).kinds & NIL)) return true;
    const differs = (earlier: Part) => ![undefined, fixedKey(part)].includes(fixedKey(earlier));
    return index === 0 || (fixedKey(part) !== undefined && leaves.slice(0, index).every(differs));
  });
}

/** The test that a part of a map sets or removes a key. */
export function sets(part: Part, key: Expression): Expression {
  const anyPart = (parts: readonly Part[]) => anyOf(parts.map((inside) => sets(inside, key)));
  if (part.node === "when") return allOf([part.test, anyPart(part.parts)]);
  if (part.node === "each") return someRound(part.loop, anyPart(part.parts));
  if (part.node === "spread") {
    const { fields = {}, rest } = typeOf(part.of);
    const impossible =
      key.node === "literal" && rest?.kinds === 0 && !Object.hasOwn(fields, String(key.value));
    return impossible || kindOf(part.of) === 0 ? FALSE : operation(HAS_KEY, [part.of, key]);
  }
  if (part.node !== "field") return FALSE;
  const bothFixed = key.node === "literal" && part.key.node === "literal";
  return bothFixed || idOf(key) === idOf(part.key)
    ? literal(idOf(key) === idOf(part.key))
    : operation(SAME_TEXT, [key, part.key]);
}

/** The test that a list which keeps its nil gets an item from a part. Undefined if that takes a loop. */
function addsItem(part: Part): Expression | undefined {
  if (part.node === "spread") return part.of;
  if (part.node !== "when" && part.node !== "each") return TRUE;
  const inside = part.parts.map(addsItem).filter((test) => test !== undefined);
  if (inside.length < part.parts.length) return undefined;
  if (part.node === "when") return allOf([part.test, anyOf(inside)]);
  return anyOf(inside).node === "literal" ? someRound(part.loop, anyOf(inside)) : undefined;
}

/** A shorter test that holds for the same values. */
export const plainTest: (test: Expression) => Expression = byIdentity((test) => {
  if (test.node === "choice") {
    const sides = [plainTest(test.yes), plainTest(test.no)] as const;
    return sides.some(({ node }) => node === "literal") ? eitherTest(test.test, ...sides) : test;
  }
  if (test.node === "list" && test.nil === "kept") {
    const tests = test.parts.map(addsItem).filter((one) => one !== undefined);
    return tests.length === test.parts.length ? plainTest(anyOf(tests)) : test;
  }
  const [inside = uncast(test)] = operandsOf(KEYS, test) ?? operandsOf(LIST_LENGTH, test) ?? [];
  if (inside !== test) return plainTest(inside);
  if (operandsOf(JOINED, test)?.some((piece) => piece.node === "literal" && piece.value)) return TRUE;
  const all = operandsOf(ALL, test)?.map(plainTest);
  if (!all) return test;
  // What is true is present.
  const needed = all.filter(
    (one) => !all.some((other) => other !== one && idOf(isPresent(other)) === idOf(one)),
  );
  return needed.length === all.length && all.length > 1 ? test : allOf(needed);
});
