// An expression as the YAML of a Go template.
import { compareKeys } from "../../base/yaml/write.js";
import { loopOver, NO_FACTS, typeOf, uncast, type Facts } from "../analysis.js";
import {
  idOf,
  isAbsent,
  literal,
  operandsOf,
  operation,
  TRUE,
  valuePathOf,
  walk,
  type Choice,
  type Each,
  type Expression,
  type Field,
  type ListOf,
  type MapOf,
  type Part,
  type Spread,
} from "../expression.js";
import { isPlainYaml } from "../operators/documents.js";
import { allOf, anyOf, AS_IS, KIND_TESTS, negation } from "../operators/logic.js";
import { concatenate, JOINED } from "../operators/text.js";
import {
  branches,
  fixedKey,
  hasContent,
  isCollection,
  leavesOf,
  listParts,
  plainTest,
  presenceOf,
  removingByNil,
  sets,
  type MapLeaf,
} from "../presence.js";
import { itemType, KIND, TEXT, withKinds, type ValueType } from "../value-type.js";
import { actionCode, codeOf, operand, rangeLines, testCode } from "./go-code.js";
import {
  fileScope,
  givenName,
  lineScope,
  optionsOf,
  type GoScope,
  type Included,
  type Includes,
} from "./go-scope.js";
import {
  action,
  bare,
  call,
  goString,
  guarded,
  helper,
  piped,
  staticKey,
  staticScalar,
  type GoLine,
} from "./go-syntax.js";
import { layOut } from "./layout.js";

/** Where in a template the printer stands. */
export interface PrintContext {
  readonly scope: GoScope;
  readonly facts: Facts;
  readonly indent: string;
  /** The key that is being printed, as a name for its variables. */
  readonly name: string;
}

type LeafPrinter = (leaf: Expression, place: PrintContext) => GoLine[];

export const scopeAt = ({ scope, facts }: PrintContext) => lineScope(scope, facts);

/** The text of a file or a named template. */
export function templateText(scope: GoScope, print: (place: PrintContext) => GoLine[]): string {
  const lines = print({ scope, facts: NO_FACTS, indent: "", name: "value" });
  return layOut(lines, scope.file.definitions);
}

/** A whole file: what `print` makes of each part. */
export function templateFile(parts: readonly Part[], includes: Includes, print: LeafPrinter): string {
  const first = readsWholeMaps(parts) ? [action(helper("dropNulls", "$.Values"))] : [];
  return `${templateText(fileScope(parts, includes), (place) => [...first, ...partLines(parts, place, print)])}\n`;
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
    // A template in a value can read any other.
    found ||= part.node === "variable" && part.name === "Root";
    if (part.node !== "member" && part.node !== "variable") return true;
    if (!valuePathOf(part)) return true;
    found ||= mayHoldMap(typeOf(part));
    return false;
  });
  return found;
}

function partLines(parts: readonly Part[], place: PrintContext, print: LeafPrinter, of?: "list"): GoLine[] {
  const inside = (group: readonly Part[]) => (inner: PrintContext) => partLines(group, inner, print, of);
  const included = of ? place.scope.file.includes.parts(parts, of, scopeAt(place)) : [];
  const lines: GoLine[] = [];
  for (let index = 0; index < parts.length; index++) {
    const [part, next] = [parts[index], parts[index + 1]];
    const run = included.find(({ start }) => start === index);
    if (run) {
      lines.push(includeLine(run, place));
      index = run.end - 1;
    } else if (part?.node === "when") {
      const isElse = next?.node === "when" && idOf(next.test) === idOf(negation(part.test));
      lines.push(...ifLines(part.test, place, inside(part.parts), inside(isElse ? next.parts : [])));
      index += Number(isElse);
    } else if (part?.node === "each") lines.push(...eachLines(part, place, inside(part.parts)));
    else if (part && part.node !== "field") lines.push(...print(part, place));
  }
  return lines;
}

const includeLine = ({ call }: Included, { indent }: PrintContext) =>
  indent + action(piped(call, `nindent ${indent.length}`));

/** What a `range` goes through. It takes nil for an empty list. */
const itemsCode = (over: Expression, place: PrintContext) =>
  actionCode(place.facts.settle(uncast(over)), scopeAt(place), "items");

function eachLines(
  { loop, parts }: Each,
  place: PrintContext,
  body: (inner: PrintContext) => GoLine[],
  inMap?: { over?: string },
) {
  const options = { over: inMap?.over ?? itemsCode(loop.over, place), inAnyOrder: inMap !== undefined };
  return rangeLines(loop, parts, place.scope, place.indent, (scope) => body({ ...place, scope }), options);
}

export function ifLines(
  condition: Expression,
  place: PrintContext,
  yes: (inner: PrintContext) => GoLine[],
  no: (inner: PrintContext) => GoLine[] = () => [],
): GoLine[] {
  const test = place.facts.simplify(plainTest(place.facts.simplify(condition)));
  if (test.node === "literal") return (test.value ? yes : no)(place);
  const under = (known: Expression, given: Expression) => ({
    ...place,
    facts: place.facts.assume(known).assume(given),
  });
  const opening = (known: Expression) => `if ${bare(testCode(known, scopeAt(place), Infinity))}`;
  const [first, second] = [yes(under(test, condition)), no(under(negation(test), negation(condition)))];
  if (first.length === 0)
    return second.length === 0 ? [] : [guarded(opening(negation(test)), place.indent, second)];
  return [
    { ...guarded(opening(test), place.indent, first), otherwise: second.length > 0 ? second : undefined },
  ];
}

/** A choice between two lists that start alike, as one list. */
function withSharedStart(expression: Expression): Expression {
  if (expression.node !== "choice") return expression;
  const { test, yes, no } = expression;
  if (yes.node !== "list" || no.node !== "list" || yes.nil !== no.nil) return expression;
  const differs = yes.parts.findIndex((part, index) => idOf(part) !== idOf(no.parts[index] ?? test));
  const length = differs < 0 ? yes.parts.length : differs;
  if (length === 0 || length > no.parts.length) return expression;
  const rest = (when: Expression, { parts }: ListOf): Part => ({
    node: "when",
    test: when,
    parts: parts.slice(length),
  });
  return { ...yes, parts: [...yes.parts.slice(0, length), rest(test, yes), rest(negation(test), no)] };
}

/** Whether a choice among three or more values is better written with `else if`. */
function isChain(choice: Choice, place: PrintContext): boolean {
  const isNested = [choice.yes, choice.no].some((side) => side.node === "choice" && !optionsOf(side));
  const isShort = (part: Expression, depth: number): boolean =>
    part.node !== "choice" || (depth > 0 && isShort(part.yes, depth - 1) && isShort(part.no, depth - 1));
  if (!isNested || optionsOf(choice) || !isShort(choice, 3)) return false;
  const { shared, includes } = place.scope.file;
  return !shared.has(idOf(choice)) && includes.value(choice, "text", scopeAt(place)) === undefined;
}

/** A map's entry (`head` is `key:`), a list's item (`-`) or a whole document (empty), left out when absent. */
export function entry(head: string, value: Expression, place: PrintContext): GoLine[] {
  const expression = withSharedStart(place.facts.settle(value));
  if (expression.node === "choice" && (branches(expression) || isChain(expression, place))) {
    const side = (chosen: Expression) => (inner: PrintContext) => entry(head, chosen, inner);
    return ifLines(expression.test, place, side(expression.yes), side(expression.no));
  }
  return ifLines(presenceOf(expression), place, (inner) =>
    isCollection(expression)
      ? collectionLines(head, expression, inner)
      : [`${inner.indent}${head} ${scalar(expression, inner)}`],
  );
}

const LONGEST_FLOW = 100;

/** A short list of fixed scalars on one line. */
function flowList({ parts }: ListOf, { scope }: PrintContext): string | undefined {
  const items = parts.map((part) => {
    if (part.node !== "literal" || isAbsent(part) || scope.file.parameters.has(idOf(part))) return undefined;
    const fixed = staticScalar(part.value, "");
    return typeof part.value !== "string" || fixed === undefined || isPlainYaml(part.value)
      ? fixed
      : goString(part.value);
  });
  const text = `[${items.join(", ")}]`;
  return items.includes(undefined) || /[^ -~]|\\/.test(text) || text.length > LONGEST_FLOW ? undefined : text;
}

function collectionLines(head: string, collection: MapOf | ListOf, place: PrintContext): GoLine[] {
  const { indent, facts } = place;
  const inner = { ...place, indent: head === "" ? indent : `${indent}  ` };
  const block =
    collection.node === "list"
      ? (flowList(collection, place) ?? listLines(collection, inner))
      : mapLines(collection, inner, head !== "");
  if (typeof block === "string") return [`${indent}${head} ${block}`];
  if (head === "") return block;

  const empty = collection.node === "map" ? "{}" : "[]";
  const [first, ...rest] = block;
  if (first === undefined) return [`${indent}${head} ${empty}`];
  const filled = facts.simplify(plainTest(facts.simplify(hasContent(collection))));
  if (filled.node !== "literal") {
    const hasParts = testCode(filled, scopeAt(place), LONGEST_FLOW, `has-${place.name}`);
    const isEmpty = /^\(not (.*)\)$/s.exec(hasParts)?.map(bare)[1] ?? `not ${hasParts}`;
    return [`${indent}${head}{{ if ${isEmpty} }} ${empty}{{ end }}`, first, ...rest];
  }
  if (!filled.value) return [`${indent}${head} ${empty}`];
  const sharesLine = head === "-" && typeof first === "string" && !first.trimStart().startsWith("{{-");
  return sharesLine ? [`${indent}- ${first.trimStart()}`, ...rest] : [indent + head, first, ...rest];
}

/** Every hole is one whole JSON scalar, so nothing in a value can become YAML or a template. */
function scalar(whole: Expression, place: PrintContext): string {
  const { scope, facts, indent, name } = place;
  const isOwn = givenName(whole, scope) !== undefined && scope.file.shared.has(idOf(whole));
  const expression = isOwn ? whole : settledText(whole, facts);
  const isFixed = expression.node === "literal" && !scope.file.parameters.has(idOf(expression));
  const fixed = isFixed ? staticScalar(expression.value, `${indent}  `) : undefined;
  return fixed ?? `{{ ${piped(actionCode(expression, scopeAt(place), name), "toJson")} }}`;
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

export function listLines(list: ListOf, place: PrintContext): GoLine[] {
  const print: LeafPrinter = (leaf, inner) => {
    if (leaf.node !== "spread") return entry("-", leaf, inner);
    if (leaf.of.node === "list") return listLines(leaf.of, inner);
    return [
      guarded(`range ${bare(itemsCode(leaf.of, inner))}`, inner.indent, [`${inner.indent}- {{ toJson . }}`]),
    ];
  };
  return partLines(listParts(list), place, print, "list");
}

const asPart = ({ test, part }: MapLeaf): Part =>
  test.node === "literal" && test.value ? part : { node: "when", test, parts: [part] };

/** The test that none of some parts sets or removes a key. */
const spares = (later: readonly MapLeaf[], key: Expression) =>
  negation(anyOf(later.map((rival) => allOf([rival.test, sets(rival.part, key)]))));

/** Whether one of the later parts may replace a key of the earlier ones. */
function mayReplace(later: readonly MapLeaf[], earlier: readonly MapLeaf[]): boolean {
  const isSafe = ({ part }: MapLeaf) => part.node === "field" && idOf(spares(later, part.key)) === idOf(TRUE);
  return later.length > 0 && !earlier.every(isSafe);
}

/** What a named template prints, with later parts over it, as one scalar of JSON. */
function overlaid({ call: first }: Included, later: readonly MapLeaf[], place: PrintContext): string {
  const layers = later.map((leaf): Expression => {
    const part = asPart(leaf);
    return part.node === "spread" ? part.of : { node: "map", nil: "kept", parts: [removingByNil(part)] };
  });
  const codes = layers.map((layer) => codeOf(layer, scopeAt(place), place.name));
  return `{{ ${helper("assign", call(piped(first, "fromYaml")), ...codes)} }}`;
}

/**
 * A part that a later part overrides is left out, since a key may stand in a YAML map only once. With `mayBeScalar`,
 * the result may be a text for the line of the map's own key.
 */
export function mapLines({ parts }: MapOf, place: PrintContext, mayBeScalar: boolean): GoLine[] | string {
  const leaves = leavesOf(parts);
  const included = place.scope.file.includes.parts(leaves.map(asPart), "map", scopeAt(place));
  const isReplaced = ({ start, end }: Included) => mayReplace(leaves.slice(end), leaves.slice(start, end));
  const base = included.find((run) => run.start === 0 && run.isReadable && isReplaced(run));
  if (base && mayBeScalar) return overlaid(base, leaves.slice(base.end), place);

  const order = [...leaves.entries()];
  if (leaves.every(({ part }) => fixedKey(part) !== undefined))
    order.sort(([, a], [, b]) => compareKeys(fixedKey(a.part) ?? "", fixedKey(b.part) ?? ""));
  return order.flatMap(([index, leaf]) => {
    const run = included.find((one) => one.start <= index && index < one.end && !isReplaced(one));
    if (run) return run.start === index ? [includeLine(run, place)] : [];
    return leafLines(leaf, leaves.slice(index + 1), place);
  });
}

function leafLines({ test, part }: MapLeaf, later: readonly MapLeaf[], place: PrintContext): GoLine[] {
  const print = (inside: Part, at: PrintContext, rivals = later): GoLine[] => {
    if (inside.node === "when")
      return ifLines(inside.test, at, (inner) => inside.parts.flatMap((one) => print(one, inner)));
    if (inside.node === "field")
      return ifLines(spares(rivals, inside.key), at, (inner) => fieldLines(inside, inner));
    if (inside.node === "each")
      return eachLines(inside, at, (inner) => inside.parts.flatMap((one) => print(one, inner)), {});
    if (inside.node !== "spread") return [];
    const fields = fixedFields(inside);
    if (fields) return fields.flatMap((field) => print(field, at));
    const certain = later.filter((one) => asPart(one) === one.part && fixedKey(one.part) !== undefined);
    const keys = [...new Set(certain.map((one) => goString(fixedKey(one.part) ?? "")))];
    const over =
      keys.length > 0 ? call("omit", operand(inside.of, scopeAt(at)).or("(dict)"), ...keys) : undefined;
    const [each, others] = [asLoop(inside), later.filter((one) => !certain.includes(one))];
    return eachLines(each, at, (inner) => each.parts.flatMap((one) => print(one, inner, others)), { over });
  };
  return ifLines(test, place, (inner) => print(part, inner));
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

function fieldLines({ key, value }: Field, place: PrintContext): GoLine[] {
  if (value === undefined) return [];
  const name = key.node === "literal" ? String(key.value) : undefined;
  const fixed = name === undefined ? undefined : staticKey(name);
  const head = fixed ?? `{{ ${piped(operand(key, scopeAt(place), "key").text, "toJson")} }}`;
  return entry(`${head}:`, value, { ...place, name: name ?? place.name });
}
