// An expression as the YAML of a Go template.
import {
  choose, eitherTest,
  isPresent,
  kindOf,
  loopOver,
  NO_FACTS,
  someRound,
  typeOf,
  type Facts,
} from "../analysis.js";
import { byIdentity } from "../../base/memo.js";
import { compareKeys } from "../../base/yaml/write.js";
import {
ABSENT, FALSE,
  idOf,
  isAbsent,
  isCallOf,
  literal,
  operandsOf,
  operation,
  TRUE,
  valuePathOf, vanishesWhenEmpty, walk,
  type Each,
  type Expression,
  type Field,
  type ListOf,
  type MapOf,
  type NilRule,
  type Part,
  type Spread,
} from "../expression.js";
import { HAS_KEY, KEY_ORDER, KEYS } from "../operators/collections.js";
import { ALL, allOf, anyOf, AS_IS, KIND_TESTS, negation, SAME_TEXT } from "../operators/logic.js";
import { concatenate, JOINED } from "../operators/text.js";
import { entryType, itemType, KIND, NIL, someType, TEXT, withKinds } from "../value-type.js";
import { actionCode, codeOf, fileScope, operand, rangeLines, type GoScope } from "./go-code.js";
import { action, bare, guarded, helper, staticKey, staticScalar } from "./go-syntax.js";

/** Where in a template the printer stands. */
export interface PrintContext {
  readonly scope: GoScope;
  readonly facts: Facts;
  readonly indent: string;
  /** The key that is being printed, as a name for its variables. */
  readonly name: string;
}

type LeafPrinter = (leaf: Expression, place: PrintContext) => string[];

/** A whole file: what `print` makes of each part, after the variables that it is the first to need. */
export function templateFile(parts: readonly Part[], print: LeafPrinter): string {
  const scope = fileScope(parts);
  const lines = parts.flatMap((part) => {
    const own = partLines([part], { scope, facts: NO_FACTS, indent: "", name: "value" }, print);
    return [...scope.prelude.splice(0), ...own];
  });
  const first = readsWholeMaps(parts) ? [action(helper("dropNulls", "$.Values"))] : [];
  return `${[...first, ...lines].join("\n")}\n`;
}

/** A null under a key reads as absent, except to code that takes all of a map from the values. */
function readsWholeMaps(parts: readonly Part[]): boolean {
  let found = false;
  walk(parts, (part) => {
    const tested = part.node === "call" && [...KIND_TESTS.values()].includes(part.operator) && part.operands[0];
    if (tested && valuePathOf(tested)) return false;
    if (part.node !== "member" && part.node !== "variable") return true;
    if (!valuePathOf(part)) return true;
    found ||= someType(typeOf(part), ({ kinds, item }) => (kinds & KIND.map) !== 0 || (kinds === KIND.list && !item));
    return false;
  });
  return found;
}

function partLines(parts: readonly Part[], place: PrintContext, print: LeafPrinter): string[] {
  return parts.flatMap((part) => {
    if (part.node === "field") return [];
    if (part.node === "when")
      return ifLines(part.test, place, (inner) => partLines(part.parts, inner, print));
    if (part.node === "each") return eachLines(part, place, (inner) => partLines(part.parts, inner, print));
    return print(part, place);
  });
}

function eachLines({ loop, parts }: Each, place: PrintContext, body: (inner: PrintContext) => string[]) {
  return rangeLines(loop, parts, place.scope, place.indent, (scope) => body({ ...place, scope }));
}

/** A shorter test that holds for the same values. */
const plainTest: (test: Expression) => Expression = byIdentity((test) => {
  if (test.node === "choice") {
    const sides = [plainTest(test.yes), plainTest(test.no)] as const;
    return sides.some(({ node }) => node === "literal") ? eitherTest(test.test, ...sides) : test;
  }
  if (operandsOf(JOINED, test)?.some((piece) => piece.node === "literal" && piece.value)) return TRUE;
  const all = operandsOf(ALL, test);
  // What is true is present.
  return all
    ? allOf(all.filter((one) => !all.some((other) => other !== one && idOf(isPresent(other)) === idOf(one))))
    : test;
});

function ifLines(
  condition: Expression,
  place: PrintContext,
  yes: (inner: PrintContext) => string[],
  no: (inner: PrintContext) => string[] = () => [],
): string[] {
  const test = place.facts.simplify(plainTest(place.facts.simplify(condition)));
  if (test.node === "literal") return (test.value ? yes : no)(place);
  const under = (known: Expression) => ({ ...place, facts: place.facts.assume(known) });
  const opening = (known: Expression) => `if ${bare(actionCode(known, place.scope, "test"))}`;
  const [first, second] = [yes(under(test)), no(under(negation(test)))];
  if (first.length === 0)
    return second.length === 0 ? [] : guarded(opening(negation(test)), place.indent, second);
  const otherwise = second.length > 0 ? [place.indent + action("else"), ...second] : [];
  return guarded(opening(test), place.indent, [...first, ...otherwise]);
}

const isCollection = (expression: Expression): expression is MapOf | ListOf =>
  expression.node === "map" || expression.node === "list";

/** Whether a choice is better written as `if` and `else` than as one value. */
function branches(expression: Expression): boolean {
  if (expression.node !== "choice") return isCollection(expression) || isAbsent(expression);
  return [expression.yes, expression.no].some((side) => side.node !== "choice" && branches(side));
}

/** The test that an expression is not nil. */
function presenceOf(expression: Expression): Expression {
  if (!(typeOf(expression).kinds & NIL)) return TRUE;
  if (isCollection(expression)) return hasContent(expression);
  if (expression.node !== "choice" || !branches(expression)) return isPresent(expression);
  return eitherTest(expression.test, presenceOf(expression.yes), presenceOf(expression.no));
}

/** The test that a list or map is not empty. */
function hasContent(collection: MapOf | ListOf): Expression {
  const adds = (part: Part): Expression => {
    if (part.node === "when") return allOf([part.test, anyOf(part.parts.map(adds))]);
    if (part.node === "each") return someRound(part.loop, anyOf(part.parts.map(adds)));
    if (part.node === "spread") return isCollection(part.of) ? hasContent(part.of) : part.of;
    return part.node === "field" ? (part.value ? presenceOf(part.value) : FALSE) : presenceOf(part);
  };
  if (collection.node === "list") return anyOf(listParts(collection).map(adds));
  if (onlyAdds(collection)) return anyOf(collection.parts.map(adds));
  const leaves = leavesOf(collection.parts, collection.nil);
  const stays = leaves.map(({ test, part }, index) => {
    if (part.node !== "field") return undefined;
    const removals = leaves.slice(index + 1).filter((later) => mayRemove(later.part));
    const removed = anyOf(removals.map((later) => allOf([later.test, sets(later.part, part.key, collection.nil)])));
    // A later part that sets this key may also give it a value, which `stays` of a field then says.
    return { test: allOf([test, adds(part), negation(removed)]), isExact: removals.every((one) => one.part.node === "field") };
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

/** A map's entry (`head` is `key:`), a list's item (`-`) or a whole document (empty), left out when absent. */
export function entry(head: string, value: Expression, place: PrintContext): string[] {
  const expression = place.facts.settle(value);
  if (expression.node === "choice" && branches(expression)) {
    const side = (chosen: Expression) => (inner: PrintContext) => entry(head, chosen, inner);
    return ifLines(expression.test, place, side(expression.yes), side(expression.no));
  }
  return ifLines(presenceOf(expression), place, (inner) =>
    isCollection(expression)
      ? collectionLines(head, expression, inner)
      : [`${inner.indent}${head} ${scalar(expression, inner)}`],
  );
}

function collectionLines(head: string, collection: MapOf | ListOf, place: PrintContext): string[] {
  const { indent, scope, facts } = place;
  const block = (inner: PrintContext) =>
    collection.node === "map" ? mapLines(collection, inner) : listLines(collection, inner);
  if (head === "") return block(place);

  const empty = collection.node === "map" ? "{}" : "[]";
  const filled = vanishesWhenEmpty(collection) ? TRUE : facts.simplify(hasContent(collection));
  const [first, ...rest] = block({ ...place, indent: `${indent}  ` });
  if (first === undefined) return [`${indent}${head} ${empty}`];
  if (filled.node !== "literal") {
    const isEmpty = bare(codeOf(negation(filled), scope, "isEmpty"));
    return [`${indent}${head}{{ if ${isEmpty} }} ${empty}{{ end }}`, first, ...rest];
  }
  const sharesLine = head === "-" && !first.trimStart().startsWith("{{-");
  return sharesLine ? [`${indent}- ${first.trimStart()}`, ...rest] : [indent + head, first, ...rest];
}

/** Every hole is one whole JSON scalar, so nothing in a value can become YAML or a template. */
function scalar(whole: Expression, { scope, facts, indent, name }: PrintContext): string {
  const expression = settledText(whole, facts);
  const fixed = expression.node === "literal" ? staticScalar(expression.value, `${indent}  `) : undefined;
  return fixed ?? `{{ toJson ${actionCode(expression, scope, name)} }}`;
}

/** A joined text without the choices and fallbacks that the tests around it have made needless. */
function settledText(text: Expression, facts: Facts): Expression {
  const pieces = operandsOf(JOINED, text) ?? [];
  const settled = pieces.map((piece) => {
    const chosen = facts.settle(piece);
    const isNarrowed =
      facts.kindsOf(piece) === KIND.string && typeOf(chosen).kinds === (KIND.string | KIND.undefined);
    return isNarrowed && chosen.node === "member" ? operation(AS_IS, [chosen], TEXT) : chosen;
  });
  return settled.some((piece, index) => piece !== pieces[index]) ? concatenate(settled) : text;
}

/** A list's parts, with a loop in place of a spread that may bring nil which must go. */
function listParts({ parts, nil }: ListOf): readonly Part[] {
  const expand = (part: Part): Part => {
    if (part.node === "when" || part.node === "each") return { ...part, parts: part.parts.map(expand) };
    const mayBringNil = part.node === "spread" && itemType(typeOf(part.of)).kinds & NIL;
    if (!mayBringNil || nil !== "dropped") return part;
    const loop = loopOver(part.of);
    return { node: "each", loop, parts: [loop.item] };
  };
  return parts.map(expand);
}

function listLines(list: ListOf, place: PrintContext): string[] {
  return partLines(listParts(list), place, (leaf, inner) => {
    if (leaf.node !== "spread") return entry("-", leaf, inner);
    if (leaf.of.node === "list") return listLines(leaf.of, inner);
    const range = `range ${bare(codeOf(leaf.of, inner.scope, inner.name))}`;
    return guarded(range, inner.indent, [`${inner.indent}- {{ toJson . }}`]);
  });
}

/** One part of a map, with the tests around it. */
interface MapLeaf {
  readonly test: Expression;
  readonly part: Field | Spread | Each;
}

function leavesOf(parts: readonly Part[], nil: NilRule, test: Expression = TRUE): MapLeaf[] {
  return parts.flatMap((part): MapLeaf[] => {
    if (part.node === "when") return leavesOf(part.parts, nil, allOf([test, part.test]));
    if (part.node === "each" && !hasDistinctKeys(part)) {
      const of: MapOf = { node: "map", nil: nil === "skipped" ? nil : "kept", parts: [removingByNil(part)] };
      return [{ test, part: { node: "spread", of } }];
    }
    return part.node === "field" || part.node === "spread" || part.node === "each" ? [{ test, part }] : [];
  });
}

/** A map that is spread into another can remove a key from that one only by holding nil under it. */
function removingByNil(part: Part): Part {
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

const fixedKey = (part: Part) =>
  part.node === "field" && part.key.node === "literal" ? String(part.key.value) : undefined;

/** Whether no part of a map can take away what an earlier one set. */
function onlyAdds({ parts, nil }: MapOf): boolean {
  if (nil === "skipped") return true;
  const leaves = leavesOf(parts, nil).map(({ part }) => part);
  return leaves.every((part, index) => {
    if (part.node === "spread") return !typeOf(part.of).built;
    if (part.node === "each") return index === 0;
    if (part.value && !(typeOf(part.value).kinds & NIL)) return true;
    const differs = (earlier: Part) => ![undefined, fixedKey(part)].includes(fixedKey(earlier));
    return index === 0 || (fixedKey(part) !== undefined && leaves.slice(0, index).every(differs));
  });
}

/** A part that a later part overrides is left out, since a key may stand in a YAML map only once. */
function mapLines({ parts, nil }: MapOf, place: PrintContext): string[] {
  const leaves = leavesOf(parts, nil);
  const order = [...leaves.entries()];
  if (leaves.every(({ part }) => fixedKey(part) !== undefined))
    order.sort(([, a], [, b]) => compareKeys(fixedKey(a.part) ?? "", fixedKey(b.part) ?? ""));

  return order.flatMap(([index, { test, part }]) => {
    const later = leaves.slice(index + 1);
    const stands = (key: Expression) =>
      negation(anyOf(later.map((rival) => allOf([rival.test, sets(rival.part, key, nil)]))));
    const print = (inside: Part, at: PrintContext): string[] => {
      if (inside.node === "when")
        return ifLines(inside.test, at, (inner) => inside.parts.flatMap((one) => print(one, inner)));
      if (inside.node === "field")
        return ifLines(stands(inside.key), at, (inner) => fieldLines(inside, inner));
      const each = inside.node === "spread" ? asLoop(inside) : inside;
      if (each.node !== "each") return [];
      return eachLines(each, at, (inner) => each.parts.flatMap((one) => print(one, inner)));
    };
    return ifLines(test, place, (inner) => print(part, inner));
  });
}

function asLoop({ of }: Spread): Each {
  const loop = loopOver(of);
  const key = { ...loop.key, type: withKinds(loop.key.type, KIND.string) };
  return { node: "each", loop: { ...loop, key }, parts: [{ node: "field", key, value: loop.item }] };
}

function fieldLines({ key, value }: Field, place: PrintContext): string[] {
  if (value === undefined) return [];
  const name = key.node === "literal" ? String(key.value) : undefined;
  const fixed = name === undefined ? undefined : staticKey(name);
  const head = fixed ?? `{{ toJson ${operand(key, place.scope, "key").text} }}`;
  return entry(`${head}:`, value, { ...place, name: name ?? place.name });
}

/** The test that a part of a map sets or removes a key. */
function sets(part: Part, key: Expression, nil: NilRule): Expression {
  const anyPart = (parts: readonly Part[]) => anyOf(parts.map((inside) => sets(inside, key, nil)));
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
  const same =
    bothFixed || idOf(key) === idOf(part.key)
      ? literal(idOf(key) === idOf(part.key))
      : operation(SAME_TEXT, [key, part.key]);
  return nil === "skipped" && part.value ? allOf([same, presenceOf(part.value)]) : same;
}
