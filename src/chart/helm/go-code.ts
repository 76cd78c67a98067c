// An expression as Go template code. What is long or shared is computed into a variable, as early as its loop allows.
import { isPresent, kindOf, NO_FACTS, typeOf, cast, type Facts } from "../analysis.js";
import { evaluateConstant } from "../evaluate.js";
import {
  carriedFor,
  carryOf,
  childrenOf,
  freeVariables,
  givenNames,
  idOf,
  isConstant,
  operandsOf,
  walk,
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
import { goJson } from "../go-json.js";
import { ALL, AS_IS, NOT, SOME } from "../operators/logic.js";
import { entryType, itemType, KIND, NIL } from "../value-type.js";
import { action, bare, call, goString, guarded } from "./go-syntax.js";

/** A file, or the body of a `range`. */
export interface GoScope {
  readonly file: { readonly names: Set<string>; readonly shared: ReadonlySet<number> };
  readonly outer?: GoScope;
  readonly bound: ReadonlyMap<Variable, string>;
  readonly declared: Map<number, string>;
  /** The lines that compute its variables. */
  readonly prelude: string[];
}

export function fileScope(parts: readonly Part[]): GoScope {
  const [seen, shared] = [new Set<number>(), new Set<number>()];
  const count = (part: Part) => {
    const isNew = !seen.has(idOf(part));
    (isNew ? seen : shared).add(idOf(part));
    if (isNew) (optionsOf(part) ?? childrenOf(part)).forEach(count);
  };
  parts.forEach(count);
  return { file: { names: new Set(["$_"]), shared }, bound: new Map(), declared: new Map(), prelude: [] };
}

/** The operands of `a || b || c`. */
function optionsOf(part: Part): Expression[] | undefined {
  if (part.node !== "choice" || idOf(part.test) !== idOf(part.yes)) return undefined;
  return [part.yes, part.no].flatMap((side) => (givenNames.has(side) ? side : (optionsOf(side) ?? side)));
}

const VAGUE_WISHES = new Set(["value", "item", "items", "key", "message", "next"]);

/** The author's name for an expression, or one after the values that it reads, or else the wish. */
function nameFor(expression: Expression, wish: string): string {
  const given =
    givenNames.get(expression) ?? (expression.node === "call" ? expression.operator.name : undefined);
  if (given !== undefined) return given;
  const subjects = new Set<string>();
  const isChosen = expression.node === "choice" && wish !== "test";
  walk(isChosen ? [expression.yes, expression.no] : [expression], (part) => {
    if (part.node === "member") subjects.add(part.key);
    return part.node !== "member" && subjects.size < 2;
  });
  const [subject] = subjects;
  if (subject === undefined) return wish;
  if (wish === "test") return asksForPresence(expression) ? `has-${subject}` : `${subject}-test`;
  return subjects.size === 1 || VAGUE_WISHES.has(wish) ? subject : wish;
}

function asksForPresence(test: Expression): boolean {
  const [first] = operandsOf(ALL, test) ?? operandsOf(SOME, test) ?? [];
  if (first) return asksForPresence(first);
  const [[subject] = []] = (operandsOf(NOT, test) ?? []).map((inside) =>
    inside.node === "call" ? inside.operands : [],
  );
  return subject ? idOf(isPresent(subject)) === idOf(test) : test.node === "member";
}

function newName({ file }: GoScope, wish: string): string {
  const stem = `$${wish.replace(/.*[./]/, "").replace(/\W+(.?)/g, (_, next: string) => next.toUpperCase()) || "value"}`;
  let name = stem;
  for (let copy = 2; file.names.has(name); copy++) name = `${stem}${copy}`;
  file.names.add(name);
  return name;
}

/** The innermost scope that binds a variable of the expression. */
function homeOf(expression: Expression, scope: GoScope): GoScope {
  const needsIt = [...scope.bound.keys()].some((variable) => freeVariables(expression).has(variable));
  return needsIt || !scope.outer ? scope : homeOf(expression, scope.outer);
}

const LONGEST_OPERAND = 100;
const LONGEST_ACTION = 130;
const LONGEST_REPEATED = 50;

/** An expression as one Go operand. `wish` names its variable, if it needs one and its author gave no name. */
export function codeOf(
  expression: Expression,
  from: GoScope,
  wish = "value",
  room = LONGEST_OPERAND,
): string {
  const scope = homeOf(expression, from);
  const known = scope.declared.get(idOf(expression));
  if (known !== undefined) return known;
  let code = compute(expression, scope, givenNames.get(expression) ?? wish);
  const longest = scope.file.shared.has(idOf(expression)) ? LONGEST_REPEATED : room;
  if (code.length > longest && code.startsWith("(") && expression.node !== "member") {
    const variable = newName(scope, nameFor(expression, wish));
    scope.prelude.push(action(`${variable} := ${bare(code)}`));
    code = variable;
  }
  scope.declared.set(idOf(expression), code);
  return code;
}

/** An expression as all of an action, where it may be longer than an operand. */
export const actionCode = (expression: Expression, scope: GoScope, wish: string) =>
  codeOf(expression, scope, wish, LONGEST_ACTION);

export function operand(expression: Expression, scope: GoScope, wish?: string): GoOperand {
  const code = codeOf(expression, scope, wish);
  const optional = (typeOf(expression).kinds & NIL) !== 0;
  const kind = kindOf(expression);
  if (kind === KIND.string) return { code, text: optional ? call("default", '""', code) : code };
  const json = call("toJson", code);
  const text = kind === undefined ? call("ternary", code, json, call("kindIs", '"string"', code)) : json;
  return { code, text: optional ? call("ternary", '""', text, call("kindIs", '"invalid"', code)) : text };
}

function compute(expression: Expression, scope: GoScope, name: string): string {
  if (isConstant(expression)) return constantCode(evaluateConstant(expression));
  switch (expression.node) {
    case "literal":
      return constantCode(expression.value);
    case "variable":
      return scope.bound.get(expression) ?? `$.${expression.name}`;
    case "member":
      return memberCode(expression, scope);
    case "call":
      if (expression.operator === AS_IS)
        return expression.operands.map((part) => codeOf(part, scope, name)).join();
      return `(${expression.operator.go(...expression.operands.map((part) => operand(part, scope, name)))})`;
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
      scope.prelude.push(...lines);
      return result;
    }
    default:
      return collectionCode(expression, scope, name);
  }
}

function constantCode(value: Value): string {
  // Go takes `nil` as an argument but not as a command.
  if (value === undefined || value === null) return "(first (list))";
  if (typeof value === "string") return goString(value);
  if (typeof value !== "object")
    return Math.abs(Number(value)) > 2 ** 62 ? Number(value).toExponential() : String(value);
  const json = goJson(value);
  if (json.length === 2) return json === "[]" ? "(list)" : "(dict)";
  const text = /[`\ufeff]/.test(json) ? goString(json) : `\`${json}\``;
  return call(json.startsWith("[") ? "fromJsonArray" : "fromJson", text);
}

function memberCode({ of, key }: Member, scope: GoScope): string {
  const isHelms = of.node === "variable" && (of.name === "Release" || of.name === "Chart");
  const isName = isHelms || /^[a-z_]\w*$/.test(key);
  if (!isName || kindOf(of) !== KIND.map)
    return call("index", codeOf(cast(of, KIND.map), scope), goString(key));
  const parent = codeOf(of, scope);
  // `a.b` fails when `a` is nil, and `(a).b` does not.
  return typeOf(of).kinds & NIL ? `(${parent}).${key}` : `${parent}.${key}`;
}

function choiceCode(choice: Choice, scope: GoScope, name: string): string {
  const { test, yes, no } = choice;
  const code = (part: Expression) => codeOf(part, scope, name);
  const [opposite] = operandsOf(NOT, test) ?? [];
  if (opposite) return choiceCode({ node: "choice", test: opposite, yes: no, no: yes }, scope, name);
  const options = optionsOf(choice);
  if (options) return call("or", ...options.map(code));
  const isBoolean = typeOf(test).kinds === KIND.boolean;
  const condition = codeOf(test, scope, "test");
  return call("ternary", code(yes), code(no), isBoolean ? condition : call("all", condition));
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

  const variable = newName(
    scope,
    name === "test" ? "matches" : VAGUE_WISHES.has(name) ? nameFor(collection, name) : name,
  );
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
  const addIf = (test: string | undefined, words: string[], indent: string) => {
    if (test === undefined) return [indent + add(...words)];
    const otherwise =
      node === "map" && nil === "dropped" && mayRepeatKey
        ? [indent + action("else"), `${indent}  ${remove(words[0])}`]
        : [];
    return guarded(`if ${test}`, indent, [`${indent}  ${add(...words)}`, ...otherwise]);
  };

  function linesOf(part: Part, at: GoScope, facts: Facts, indent: string): string[] {
    const inside = (inner: GoScope, known: Facts, group: readonly Part[]) =>
      group.flatMap((child) => linesOf(child, inner, known, `${indent}  `));
    if (part.node === "each")
      return rangeLines(part.loop, part.parts, at, indent, (inner) => inside(inner, facts, part.parts));
    if (part.node === "when")
      return guarded(
        `if ${bare(actionCode(part.test, at, "test"))}`,
        indent,
        inside(at, facts.assume(part.test), part.parts),
      );
    if (part.node === "spread") {
      const { kinds } = (node === "list" ? itemType : entryType)(typeOf(part.of));
      const drops = kinds & NIL && (node === "list" ? nil === "dropped" : nil !== "kept");
      const words = node === "list" ? ["."] : ["$_key", "."];
      const range = `range ${node === "map" ? "$_key, $_ := " : ""}${bare(codeOf(part.of, at, name))}`;
      return guarded(
        range,
        indent,
        addIf(drops ? 'not (kindIs "invalid" .)' : undefined, words, `${indent}  `),
      );
    }
    const value = part.node === "field" ? part.value : part;
    const words = wordsOf(part, at);
    if (value === undefined) return [indent + remove(words[0])];
    const certain = nil === "kept" || !(facts.kindsOf(value) & NIL);
    return addIf(certain ? undefined : bare(codeOf(isPresent(value), at, "test")), words, indent);
  }

  const lines = parts.slice(firstOther).flatMap((part) => linesOf(part, scope, NO_FACTS, ""));
  scope.prelude.push(action(`${variable} := ${bare(start)}`), ...lines);
  return variable;
}

/** A `range` around what `body` prints, with the variables that those parts need it to carry. */
export function rangeLines(
  loop: Loop,
  parts: readonly Part[],
  outer: GoScope,
  indent: string,
  body: (inner: GoScope) => string[],
): string[] {
  const carried = carriedFor(loop, parts);
  const uses = [...parts, ...carried.map((variable) => carryOf(variable).next)];
  const hasKey = uses.some((part) => freeVariables(part).has(loop.key));
  const own = hasKey ? [loop.key, loop.item] : [loop.item];
  const bound = new Map(
    [...own, ...carried].map((one) => [one, newName(outer, givenNames.get(one) ?? one.name)]),
  );
  const inner: GoScope = { file: outer.file, outer, bound, declared: new Map(), prelude: [] };
  const nameOf = (variable: Variable) => bound.get(variable) ?? "";

  const over = bare(codeOf(loop.over, outer, "items"));
  const before = carried.map((one) =>
    action(`${nameOf(one)} := ${bare(codeOf(carryOf(one).initial, outer))}`),
  );
  const lines = body(inner);
  // Each takes its next value from what all held in this round.
  const next = carried.map((one) => [one, codeOf(carryOf(one).next, inner, "next")] as const);
  const after =
    next.length === 1
      ? next.map(([one, code]) => `${nameOf(one)} = ${bare(code)}`)
      : next.length === 0
        ? []
        : [
            `$_ := list ${next.map(([, code]) => code).join(" ")}`,
            ...next.map(([one], index) => `${nameOf(one)} = index $_ ${index}`),
          ];
  // YAML keeps its own indent inside a `range`, and a variable's steps are indented below it.
  const [margin = `${indent}  `] = /^ */.exec(lines[0] ?? `${indent}  `) ?? [];
  const within = (line: string) => margin + line;
  return [
    ...before.map((line) => indent + line),
    ...guarded(`range ${own.map(nameOf).join(", ")} := ${over}`, indent, [
      ...inner.prelude.map(within),
      ...lines,
      ...after.map(action).map(within),
    ]),
  ];
}
