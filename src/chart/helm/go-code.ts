// An expression as Go template code. What is long, or shared and named, is computed into a variable.
import { isList } from "../../base/json.js";
import {
  cast,
  choose,
  isKind,
  isPresent,
  kindOf,
  NO_FACTS,
  typeOf,
  uncast,
  type Facts,
} from "../analysis.js";
import { evaluateConstant } from "../evaluate.js";
import {
  carriedFor,
  carryOf,
  freeVariables,
  givenNames,
  idOf,
  isConstant,
  operandsOf,
  operation,
  type Call,
  type Choice,
  type Expression,
  type GoOperand,
  type ListOf,
  type Loop,
  type MapOf,
  type Member,
  type Part,
  type Value,
  type Variable,
} from "../expression.js";
import { goEntries } from "../go-json.js";
import { KEYS, VALUE_AT } from "../operators/collections.js";
import { ALL, AS_IS, GUARDED, NOT, SOME } from "../operators/logic.js";
import { JOINED } from "../operators/text.js";
import { plainTest } from "../presence.js";
import { entryType, itemType, KIND, NIL } from "../value-type.js";
import { define, givenName, homeOf, nameFor, newVariable, optionsOf, type GoScope } from "./go-scope.js";
import { action, bare, call, goString, guarded, isCall, type GoLine } from "./go-syntax.js";

/** The longest code that stays where it is used, if that is once, several times, or several times under a name. */
const LONGEST = { once: 160, test: 300, shared: 80, named: 0 };

/** An expression as one Go operand. `wish` names its variable, if it needs one and its author gave no name. */
export function codeOf(expression: Expression, from: GoScope, wish = "value", room = LONGEST.once): string {
  const [id, scope] = [idOf(expression), homeOf(expression, from)];
  const { shared, parameters, includes } = scope.file;
  const known = parameters.get(id) ?? scope.declared.get(id);
  if (known !== undefined) return known;
  const name = givenName(expression, scope);
  let code = includes.value(expression, "text", scope) ?? compute(expression, scope, name ?? wish);
  const longest =
    !shared.has(id) || isConstant(expression) ? room : name === undefined ? LONGEST.shared : LONGEST.named;
  // A path into the values says more than any name.
  const isComputed = code.includes(" ") && code.startsWith("(");
  if (isComputed && code.length > (expression.node === "member" ? Math.min(longest, 40) : longest)) {
    const variable = newVariable(scope, nameFor(expression, scope, wish));
    code = define(scope, variable, [action(`${variable} := ${bare(code)}`)]);
  }
  scope.declared.set(id, code);
  return code;
}

/** An expression as all of an action, which has no limit to its length. */
export const actionCode = (expression: Expression, scope: GoScope, wish: string) =>
  codeOf(expression, scope, wish, Infinity);

/** An operand of which only its truth matters. */
export function testCode(test: Expression, scope: GoScope, room = LONGEST.test, wish = "test"): string {
  const included = scope.file.includes.value(test, "test", scope);
  return (
    included ??
    codeOf(plainTest(test), scope, wish, room)
      .replace(/^\(all /, "(and ")
      .replace(/^\(any /, "(or ")
  );
}

export function operand(expression: Expression, scope: GoScope, wish?: string): GoOperand {
  const code = codeOf(expression, scope, wish);
  const optional = (typeOf(expression).kinds & NIL) !== 0;
  const kind = kindOf(expression);
  const or = (empty: string) => (optional ? call("default", empty, code) : code);
  if (kind === KIND.string) return { code, or, text: or('""') };
  const json = call("toJson", code);
  const text = kind === undefined ? call("ternary", code, json, call("kindIs", '"string"', code)) : json;
  return { code, or, text: optional ? call("ternary", '""', text, call("kindIs", '"invalid"', code)) : text };
}

function compute(expression: Expression, scope: GoScope, name: string): string {
  if (isConstant(expression)) return constantCode(evaluateConstant(expression));
  switch (expression.node) {
    case "literal":
      return constantCode(expression.value);
    case "variable":
      if (expression.name === "Root") return scope.file.root;
      return scope.bound.get(expression) ?? `${scope.file.root}.${expression.name}`;
    case "member":
      return memberCode(expression, scope);
    case "call":
      return callCode(expression, scope, name);
    case "choice":
      return choiceCode(expression, scope, name);
    case "spread":
      return codeOf(expression.of, scope, name);
    case "final": {
      const { variable } = expression;
      let result = "";
      const lines = rangeLines(carryOf(variable).loop, [variable], scope, "", (inner) => {
        result = codeOf(variable, inner);
        return [];
      });
      return define(scope, result, lines);
    }
    default:
      return collectionCode(expression, scope, name);
  }
}

function callCode({ operator, operands }: Call, scope: GoScope, name: string): string {
  const [first, second] = operands;
  if (operator === AS_IS && first) return codeOf(first, scope, name);
  if (operator === GUARDED && first && second) {
    const test = factsAt(scope).simplify(first);
    return codeOf(choose(test, second, { node: "literal", value: "" }), scope, name);
  }
  const takesTests = operator === NOT || operator === ALL || operator === SOME;
  const codes = operands.map((part) =>
    takesTests ? { ...NO_OPERAND, code: testCode(part, scope) } : operand(part, scope, name),
  );
  const [only] = codes;
  if (operator === JOINED && only && codes.length === 1) return only.text;
  if (operator === NOT && only?.code.startsWith("(eq ")) return only.code.replace("eq", "ne");
  return `(${operator.go(...codes)})`;
}

const NO_OPERAND: GoOperand = { code: "", text: "", or: String };

const factsAt = ({ facts, outer }: GoScope): Facts => facts ?? (outer ? factsAt(outer) : NO_FACTS);

function constantCode(value: Value): string {
  // Go takes `nil` as an argument but not as a command.
  if (value === undefined || value === null) return "(first (list))";
  if (typeof value === "string") return goString(value);
  if (typeof value !== "object")
    return Math.abs(Number(value)) > 2 ** 62 ? Number(value).toExponential() : String(value);
  return isList(value)
    ? call("list", ...value.map(constantCode))
    : call("dict", ...goEntries(value).flat().map(constantCode));
}

const NO_KEYS: MapOf = { node: "map", nil: "kept", parts: [] };

function memberCode({ of, key }: Member, scope: GoScope): string {
  const isHelms = of.node === "variable" && (of.name === "Release" || of.name === "Chart");
  const isMap = kindOf(of) === KIND.map;
  const map = isMap ? of : choose(isKind(of, KIND.map), of, NO_KEYS);
  if (!isHelms && !/^[a-z_]\w*$/.test(key))
    return call("index", codeOf(isMap ? cast(of, KIND.map) : map, scope), goString(key));
  const parent = codeOf(map, scope);
  // `a.b` fails when `a` is nil, and `(a).b` does not.
  return isMap && typeOf(of).kinds & NIL && !isCall(parent) ? `(${parent}).${key}` : `${parent}.${key}`;
}

function choiceCode(choice: Choice, scope: GoScope, name: string): string {
  const { test, yes, no } = choice;
  const code = (part: Expression) => codeOf(part, scope, name);
  const [opposite] = operandsOf(NOT, test) ?? [];
  if (opposite) return choiceCode({ node: "choice", test: opposite, yes: no, no: yes }, scope, name);
  const options = optionsOf(choice)?.map(code);
  if (options)
    return options.length === 2 ? call("default", ...options.toReversed()) : call("or", ...options);
  const isEmptyText = yes.node === "literal" && yes.value === "";
  if (isEmptyText && kindOf(no) === KIND.string && idOf(test) === idOf(isKind(no, NIL)))
    return call("default", '""', code(no));
  const isBoolean = typeOf(test).kinds === KIND.boolean;
  return call(
    "ternary",
    code(yes),
    code(no),
    isBoolean ? codeOf(test, scope, "test") : call("all", testCode(test, scope)),
  );
}

/** Go has no literal for a list or map with optional parts, so those are filled in step by step. */
function collectionCode(collection: ListOf | MapOf, scope: GoScope, name: string): string {
  const { node, nil, parts } = collection;
  const empty = node === "list" ? "list" : "dict";
  const isPlain = (part: Part): boolean => {
    if (part.node === "field") return part.value !== undefined && isPlain(part.value);
    if (part.node === "when" || part.node === "each" || part.node === "spread") return false;
    return nil === "kept" || !(typeOf(part).kinds & NIL);
  };
  const wordsOf = (part: Part, at: GoScope): string[] => {
    if (part.node === "when" || part.node === "each") return [];
    if (part.node !== "field") return [codeOf(part, at, "item")];
    const wish = part.key.node === "literal" ? String(part.key.value) : name;
    return [operand(part.key, at, "key").text, ...(part.value ? [codeOf(part.value, at, wish)] : [])];
  };
  const firstOther = parts.findIndex((part) => !isPlain(part));
  const leading = firstOther < 0 ? parts : parts.slice(0, firstOther);
  const start = call(empty, ...leading.flatMap((part) => wordsOf(part, scope)));
  if (firstOther < 0) return start;

  const variable = newVariable(scope, nameFor(collection, scope, name));
  const add = (...words: string[]) =>
    action(
      node === "list"
        ? `${variable} = append ${variable} ${words.join(" ")}`
        : `$_ := set ${variable} ${words.join(" ")}`,
    );
  const keys = parts.map((part) =>
    part.node === "field" && part.key.node === "literal" ? part.key.value : undefined,
  );
  const mayRepeatKey = keys.includes(undefined) || new Set(keys).size < keys.length;
  const remove = (key = "") => action(`$_ := unset ${variable} ${key}`);
  /** Adds a value if it is there. Otherwise a map may have to lose the key. */
  const addIf = (test: string | undefined, words: string[], indent: string): GoLine[] => {
    if (test === undefined) return [indent + add(...words)];
    const removes = node === "map" && nil === "dropped" && mayRepeatKey;
    const otherwise = removes ? [`${indent}  ${remove(words[0])}`] : undefined;
    return [{ ...guarded(`if ${test}`, indent, [`${indent}  ${add(...words)}`]), otherwise }];
  };

  function linesOf(part: Part, at: GoScope, facts: Facts, indent: string): GoLine[] {
    const inside = (inner: GoScope, known: Facts, group: readonly Part[]) =>
      group.flatMap((child) => linesOf(child, inner, known, `${indent}  `));
    if (part.node === "each")
      return rangeLines(part.loop, part.parts, at, indent, (inner) => inside(inner, facts, part.parts));
    if (part.node === "when")
      return [
        guarded(
          `if ${bare(testCode(part.test, at, Infinity))}`,
          indent,
          inside(at, facts.assume(part.test), part.parts),
        ),
      ];
    if (part.node === "spread") {
      const { kinds } = (node === "list" ? itemType : entryType)(typeOf(part.of));
      const drops = kinds & NIL && (node === "list" ? nil === "dropped" : nil !== "kept");
      const words = [
        ...(node === "map" ? [newVariable(at, "key")] : []),
        newVariable(at, node === "map" ? "value" : "item"),
      ];
      const range = `range ${words.join(", ")} := ${bare(codeOf(uncast(part.of), at, name))}`;
      const test = drops ? `not (kindIs "invalid" ${words.at(-1) ?? ""})` : undefined;
      return [guarded(range, indent, addIf(test, words, `${indent}  `))];
    }
    const value = part.node === "field" ? part.value : part;
    const words = wordsOf(part, at);
    if (value === undefined) return [indent + remove(words[0])];
    const certain = nil === "kept" || !(facts.kindsOf(value) & NIL);
    return addIf(certain ? undefined : bare(testCode(isPresent(value), at)), words, indent);
  }

  const lines = parts.slice(firstOther).flatMap((part) => linesOf(part, scope, NO_FACTS, ""));
  return define(scope, variable, [action(`${variable} := ${bare(start)}`), ...lines]);
}

interface RangeOptions {
  /** Code that goes through the same items here. */
  readonly over?: string;
  /** Whether the rounds may come in Helm's order of keys, where JavaScript has another. */
  readonly inAnyOrder?: boolean;
}

/** A `range` around what `body` prints, with the variables that those parts need it to carry. */
export function rangeLines(
  loop: Loop,
  parts: readonly Part[],
  outer: GoScope,
  indent: string,
  body: (inner: GoScope) => GoLine[],
  { over, inAnyOrder }: RangeOptions = {},
): GoLine[] {
  const carried = carriedFor(loop, parts);
  const uses = [...parts, ...carried.map((variable) => carryOf(variable).next)];
  const hasKey = uses.some((part) => freeVariables(part).has(loop.key));
  const own = hasKey ? [loop.key, loop.item] : [loop.item];
  const [map] = (inAnyOrder && !hasKey && carried.length === 0 && operandsOf(KEYS, loop.over)) || [];
  const usual = (variable: Variable) => {
    if (variable === loop.key) return typeOf(variable).kinds === KIND.number ? "index" : "key";
    if (variable !== loop.item) return "soFar";
    return operandsOf(KEYS, loop.over) ? "key" : kindOf(loop.over) === KIND.map ? "value" : "item";
  };
  const bound = new Map(
    [...own, ...carried].map((one) => [one, newVariable(outer, givenNames.get(one) ?? usual(one))]),
  );
  const inner: GoScope = { file: outer.file, outer, bound, declared: new Map() };
  const nameOf = (variable: Variable) => bound.get(variable) ?? "";
  const heads = own.map(nameOf);
  if (map) {
    heads.push(newVariable(outer, "value"));
    inner.declared.set(idOf(operation(VALUE_AT, [map, loop.item])), heads.at(-1) ?? "");
  }

  const items = map ? codeOf(uncast(map), outer) : (over ?? actionCode(uncast(loop.over), outer, "items"));
  const before = carried.map((one) =>
    action(`${nameOf(one)} := ${bare(codeOf(carryOf(one).initial, outer))}`),
  );
  const lines = body(inner);
  // Each takes its next value from what all held in this round.
  const next = carried.map((one) => [one, codeOf(carryOf(one).next, inner, "next")] as const);
  const after =
    next.length > 1
      ? [
          `$_ := list ${next.map(([, code]) => code).join(" ")}`,
          ...next.map(([one], index) => `${nameOf(one)} = index $_ ${index}`),
        ]
      : next.map(([one, code]) => `${nameOf(one)} = ${bare(code)}`);
  const steps = after.map((code) => `${indent}  ${action(code)}`);
  const range = guarded(`range ${heads.join(", ")} := ${bare(items)}`, indent, [...lines, ...steps]);
  return [...before.map((line) => indent + line), { ...range, scope: inner }];
}
