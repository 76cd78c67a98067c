// An expression as the YAML of a Go template.
import { eitherTest, isPresent, loopOver, NO_FACTS, typeOf, type Facts } from "../analysis.js";
import { byIdentity } from "../../base/memo.js";
import { compareKeys } from "../../base/yaml/write.js";
import {
  idOf,
  literal,
  operandsOf,
  operation,
  TRUE,
  valuePathOf,
  walk,
  type Each,
  type Expression,
  type Field,
  type ListOf,
  type MapOf,
  type Part,
  type Spread,
} from "../expression.js";
import { ALL, allOf, anyOf, AS_IS, KIND_TESTS, negation } from "../operators/logic.js";
import { concatenate, JOINED } from "../operators/text.js";
import { itemType, KIND, TEXT, withKinds, type ValueType } from "../value-type.js";
import { actionCode, codeOf, fileScope, operand, rangeLines, type GoScope } from "./go-code.js";
import { action, bare, guarded, helper, staticKey, staticScalar } from "./go-syntax.js";
import {
  branches,
  fixedKey,
  hasContent,
  isCollection,
  leavesOf,
  listParts,
  presenceOf,
  sets,
} from "../presence.js";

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

const mayHoldMap = (type: ValueType): boolean =>
  (type.kinds & KIND.map) !== 0 || ((type.kinds & KIND.list) !== 0 && mayHoldMap(itemType(type)));

/** A null under a key reads as absent, except to code that takes all of a map from the values. */
function readsWholeMaps(parts: readonly Part[]): boolean {
  let found = false;
  walk(parts, (part) => {
    const tested =
      part.node === "call" && [...KIND_TESTS.values()].includes(part.operator) && part.operands[0];
    if (tested && valuePathOf(tested)) return false;
    if (part.node !== "member" && part.node !== "variable") return true;
    if (!valuePathOf(part)) return true;
    found ||= mayHoldMap(typeOf(part));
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
  const filled = facts.simplify(hasContent(collection));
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

function listLines(list: ListOf, place: PrintContext): string[] {
  return partLines(listParts(list), place, (leaf, inner) => {
    if (leaf.node !== "spread") return entry("-", leaf, inner);
    if (leaf.of.node === "list") return listLines(leaf.of, inner);
    const range = `range ${bare(codeOf(leaf.of, inner.scope, inner.name))}`;
    return guarded(range, inner.indent, [`${inner.indent}- {{ toJson . }}`]);
  });
}

/** A part that a later part overrides is left out, since a key may stand in a YAML map only once. */
function mapLines({ parts }: MapOf, place: PrintContext): string[] {
  const leaves = leavesOf(parts);
  const order = [...leaves.entries()];
  if (leaves.every(({ part }) => fixedKey(part) !== undefined))
    order.sort(([, a], [, b]) => compareKeys(fixedKey(a.part) ?? "", fixedKey(b.part) ?? ""));

  return order.flatMap(([index, { test, part }]) => {
    const later = leaves.slice(index + 1);
    const stands = (key: Expression) =>
      negation(anyOf(later.map((rival) => allOf([rival.test, sets(rival.part, key)]))));
    const print = (inside: Part, at: PrintContext): string[] => {
      if (inside.node === "when")
        return ifLines(inside.test, at, (inner) => inside.parts.flatMap((one) => print(one, inner)));
      if (inside.node === "field")
        return ifLines(stands(inside.key), at, (inner) => fieldLines(inside, inner));
      const fields = inside.node === "spread" ? fixedFields(inside) : undefined;
      if (fields) return fields.flatMap((field) => print(field, at));
      const each = inside.node === "spread" ? asLoop(inside) : inside;
      if (each.node !== "each") return [];
      return eachLines(each, at, (inner) => each.parts.flatMap((one) => print(one, inner)));
    };
    return ifLines(test, place, (inner) => print(part, inner));
  });
}

/** The fields of a map that a loop fills under fixed keys, which can be printed by name. */
function fixedFields({ of }: Spread): Field[] | undefined {
  const { fields = {}, rest } = typeOf(of);
  if (of.node !== "map" || rest?.kinds !== 0) return undefined;
  return Object.keys(fields).map((key) => ({
    node: "field",
    key: literal(key),
    value: { node: "member", of, key },
  }));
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
