// What can be known of an expression without any values: its type, and what follows from a test.
import { own, put } from "../base/json.js";
import { byIdentity, entry } from "../base/memo.js";
import {
  FALSE,
  idOf,
  isTrue,
  literal,
  operandsOf,
  operation,
  TRUE,
  type Expression,
  type Loop,
  type MapOf,
  type Operator,
  type Part,
  type Value,
} from "./expression.js";
import { ALL, allOf, anyOf, KIND_TESTS, negation, NOT, SOME } from "./operators/logic.js";
import {
  COUNT,
  entryType,
  itemType,
  KIND,
  memberType,
  NEVER,
  NIL,
  TEXT,
  typeOfLiteral,
  UNDEFINED,
  union,
  withKinds,
  type ValueType,
} from "./value-type.js";

export const typeOf: (expression: Expression) => ValueType = byIdentity((expression) => {
  switch (expression.node) {
    case "literal":
      return typeOfLiteral(expression.value);
    case "variable":
      return expression.type;
    case "final":
      return expression.variable.type;
    case "member": {
      const parent = typeOf(expression.of);
      const type = parent.kinds & KIND.map ? memberType(parent, expression.key) : NEVER;
      return parent.kinds === KIND.map ? type : union(type, UNDEFINED);
    }
    case "call":
      return expression.type ?? expression.operator.type ?? typeOfOptions(expression.operands);
    case "choice": {
      const { test, yes, no } = expression;
      return union(NO_FACTS.assume(test).typeOf(yes), NO_FACTS.assume(negation(test)).typeOf(no));
    }
    case "list":
      return typeOfList(expression.parts, expression.nil);
    case "map":
      return typeOfMap(expression);
    case "spread":
      return typeOf(expression.of);
  }
});

const withoutNil = (type: ValueType) => withKinds(type, type.kinds & ~NIL);

/** Only the last of several options can be the result and be nil. */
function typeOfOptions(options: readonly Expression[]): ValueType {
  return options
    .map((one, index) => (index < options.length - 1 ? withoutNil(typeOf(one)) : typeOf(one)))
    .reduce(union, NEVER);
}

/** Visits the items, fields and spreads among parts, each with what the tests around it say. */
function visitLeaves(
  parts: readonly Part[],
  facts: Facts,
  visit: (leaf: Exclude<Part, { node: "when" | "each" }>, facts: Facts, certain: boolean) => void,
  certain = true,
): void {
  for (const part of parts) {
    if (part.node === "when") visitLeaves(part.parts, facts.assume(part.test), visit, false);
    else if (part.node === "each") visitLeaves(part.parts, facts, visit, false);
    else visit(part, facts, certain);
  }
}

function typeOfList(parts: readonly Part[], nil: MapOf["nil"]): ValueType {
  let item = NEVER;
  visitLeaves(parts, NO_FACTS, (leaf, facts) => {
    if (leaf.node === "spread") item = union(item, itemType(typeOf(leaf.of)));
    else if (leaf.node !== "field") item = union(item, facts.typeOf(leaf));
  });
  return { kinds: KIND.list, item: nil === "kept" ? item : withoutNil(item) };
}

function typeOfMap({ parts, nil, prototype }: MapOf): ValueType {
  const fields: Record<string, ValueType> = {};
  let rest = NEVER;
  const set = (key: string, type: ValueType, certain: boolean) =>
    put(fields, key, certain ? type : union(type, own(fields, key) ?? union(rest, UNDEFINED)));
  const setAny = (type: ValueType, but: object = {}) => {
    for (const key of Object.keys(fields)) if (!Object.hasOwn(but, key)) set(key, type, false);
    rest = union(rest, nil === "kept" ? type : withoutNil(type));
  };
  visitLeaves(parts, NO_FACTS, (leaf, facts, certain) => {
    if (leaf.node === "spread") {
      const source = typeOf(leaf.of);
      for (const [key, type] of Object.entries(source.fields ?? {})) set(key, type, false);
      setAny(entryType({ ...source, fields: {} }), source.fields);
    } else if (leaf.node === "field") {
      const type = leaf.value ? facts.typeOf(leaf.value) : UNDEFINED;
      if (leaf.key.node !== "literal") setAny(type);
      else set(String(leaf.key.value), type, certain);
    }
  });
  return { kinds: KIND.map, fields, rest, built: true, prototype };
}

/** The one kind that the result has when it is present, if that is certain. */
export function kindOf(expression: Expression): number | undefined {
  const kinds = typeOf(expression).kinds & ~NIL;
  return kinds & (kinds - 1) ? undefined : kinds;
}

const TESTED_KINDS = new Map([...KIND_TESTS].map(([kind, operator]) => [operator, kind]));

/** What is known at one place, from the tests that lead there. */
export class Facts {
  private readonly truths = new Map<number, boolean>();
  private readonly masks = new Map<number, number>();
  private readonly simplified = new Map<Expression, Expression>();

  constructor(private readonly earlier?: Facts) {}

  assume(test: Expression): Facts {
    const facts = new Facts(this);
    facts.learn(test, true);
    return facts;
  }

  private learn(test: Expression, holds: boolean): void {
    this.truths.set(idOf(test), holds);
    if (holds) this.narrow(test, ~NIL);
    if (test.node !== "call") return;
    const { operator, operands } = test;
    const kind = TESTED_KINDS.get(operator);
    for (const operand of operands) {
      if (operator === NOT) this.learn(operand, !holds);
      else if (operator === (holds ? ALL : SOME)) this.learn(operand, holds);
      else if (kind !== undefined) this.narrow(operand, holds ? kind : ~kind);
    }
  }

  private narrow(expression: Expression, mask: number): void {
    this.masks.set(idOf(expression), (this.masks.get(idOf(expression)) ?? ~0) & mask);
    if (expression.node === "member" && !(mask & NIL)) this.narrow(expression.of, KIND.map);
  }

  private truthOf(id: number): boolean | undefined {
    return this.truths.get(id) ?? this.earlier?.truthOf(id);
  }

  private maskOf(id: number): number {
    return (this.masks.get(id) ?? ~0) & (this.earlier?.maskOf(id) ?? ~0);
  }

  kindsOf(expression: Expression): number {
    if (!this.earlier || expression.node === "literal") return typeOf(expression).kinds;
    const chosen = this.settle(expression);
    const inMap = chosen.node === "member" && this.kindsOf(chosen.of) === KIND.map;
    const { kinds } = inMap ? memberType(typeOf(chosen.of), chosen.key) : typeOf(chosen);
    return kinds & this.maskOf(idOf(chosen)) & this.maskOf(idOf(expression));
  }

  typeOf(expression: Expression): ValueType {
    return withKinds(typeOf(expression), this.kindsOf(expression));
  }

  /** The branch of a choice whose test is decided. */
  settle(expression: Expression): Expression {
    if (expression.node !== "choice") return expression;
    const test = this.simplify(expression.test);
    return test.node === "literal" ? this.settle(test.value ? expression.yes : expression.no) : expression;
  }

  /** A test without its decided parts. A decided test is a boolean literal. */
  simplify(test: Expression): Expression {
    if (test.node === "literal") return literal(isTrue(test.value));
    if (!this.earlier) return this.reduce(test);
    return entry(this.simplified, test, () => {
      const reduced = this.truthOf(idOf(test)) === undefined ? this.reduce(test) : test;
      const known = this.truthOf(idOf(reduced));
      return known === undefined ? reduced : literal(known);
    });
  }

  private reduce(test: Expression): Expression {
    if (test.node !== "call") return this.kindsOf(test) & ~NIL ? test : FALSE;
    const operands = () => test.operands.map((operand) => this.simplify(operand));
    if (test.operator === NOT) return negation(allOf(operands()));
    if (test.operator === ALL) return allOf(operands());
    if (test.operator === SOME) return anyOf(operands());
    const [kind, subject] = [TESTED_KINDS.get(test.operator), test.operands[0]];
    if (kind === undefined || subject === undefined) return test;
    const kinds = this.kindsOf(subject);
    return !(kinds & kind) ? FALSE : kinds & ~kind ? test : TRUE;
  }
}

export const NO_FACTS = new Facts();

/** The test that an expression is of one of some kinds. */
export function isKind(expression: Expression, kinds: number): Expression {
  const possible = typeOf(expression).kinds;
  if (!(possible & ~kinds)) return TRUE;
  const tests = [...KIND_TESTS].filter(([kind]) => kind & kinds & possible);
  return anyOf(tests.map(([, operator]) => operation(operator, [expression])));
}

export const isPresent = (expression: Expression) => negation(isKind(expression, NIL));

/** The test that is `yes` where `test` holds, and `no` elsewhere. */
export function eitherTest(test: Expression, yes: Expression, no: Expression): Expression {
  const [first, second] = [NO_FACTS.assume(test).simplify(yes), NO_FACTS.assume(negation(test)).simplify(no)];
  if (idOf(first) === idOf(second)) return first;
  if (first.node === "literal") return first.value ? anyOf([test, second]) : allOf([negation(test), second]);
  if (second.node === "literal") return second.value ? anyOf([negation(test), first]) : allOf([test, first]);
  return { node: "choice", test, yes: first, no: second };
}

/** A test as true or false. */
export function asBoolean(test: Expression): Expression {
  if (test.node === "literal") return literal(isTrue(test.value));
  return typeOf(test).kinds === KIND.boolean ? test : operation(ALL, [test]);
}

export function choose(test: Expression, yes: Expression, no: Expression): Expression {
  if (test.node === "literal") return isTrue(test.value) ? yes : no;
  const [opposite] = operandsOf(NOT, test) ?? [];
  return opposite && no.node !== "literal" ? choose(opposite, no, yes) : { node: "choice", test, yes, no };
}

const EMPTY: ReadonlyMap<number, readonly [Value, string]> = new Map([
  [KIND.number, [0, "0"]],
  [KIND.string, ["", '""']],
  [KIND.list, [[], "(list)"]],
  [KIND.map, [{}, "(dict)"]],
]);
const fallbacks = new Map<number, Operator>();

/** An expression that is of one kind wherever it is used, in a form that is so everywhere. */
export function cast(expression: Expression, kind: number): Expression {
  const type = typeOf(expression);
  if (type.kinds === kind) return expression;
  const [empty, code = ""] = EMPTY.get(kind) ?? [];
  const orEmpty = entry(fallbacks, kind, () => ({
    value: (value: Value) => value ?? empty,
    go: (value: { code: string }) => `default ${code} ${value.code}`,
  }));
  const onlyNil = !(type.kinds & ~kind & ~NIL);
  const ofKind = onlyNil ? expression : choose(isKind(expression, kind), expression, literal(undefined));
  const orNoKeys =
    kind === KIND.map ? union(type, { kinds: KIND.map, rest: NEVER, prototype: type.prototype }) : type;
  return operation(orEmpty, [ofKind], withKinds(orNoKeys, kind));
}

/** A list or map without the fallback that `cast` gave it, for a place where nil does the same. */
export function uncast(collection: Expression): Expression {
  const isFallback = [KIND.map, KIND.list].some(
    (kind) => collection.node === "call" && collection.operator === fallbacks.get(kind),
  );
  return (isFallback && collection.node === "call" ? collection.operands[0] : undefined) ?? collection;
}

export function loopOver(over: Expression): Loop {
  const type = typeOf(over);
  const [list, map] = [type.kinds & KIND.list, type.kinds & KIND.map];
  const item = union(list ? itemType(type) : NEVER, map ? entryType(type) : NEVER);
  const key = union(list ? COUNT : NEVER, map ? TEXT : NEVER);
  return {
    over,
    item: { node: "variable", name: "item", type: item, itemOf: over },
    key: { node: "variable", name: "key", type: key },
  };
}

/** The test that some round of a loop passes a test. */
export function someRound(loop: Loop, test: Expression): Expression {
  if (test.node === "literal") return isTrue(test.value) ? loop.over : FALSE;
  return {
    node: "list",
    nil: "kept",
    parts: [{ node: "each", loop, parts: [{ node: "when", test, parts: [TRUE] }] }],
  };
}
