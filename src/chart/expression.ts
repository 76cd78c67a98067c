import { isList, isMap, type Json, type Path } from "../base/json.js";
import { byIdentity, entry } from "../base/memo.js";
import type { Schema } from "../base/schema/schema.js";
import type { ValueType } from "./value-type.js";

/** A document with holes: what a chart builds, and what both printers read. */
export type Expression = Literal | Variable | Member | Call | Choice | MapOf | ListOf | Final | Spread;

/** What an expression comes to. Undefined is Go's nil. */
export type Value = Json | undefined;

export interface Literal {
  readonly node: "literal";
  readonly value: string | number | boolean | null | undefined;
}

export interface Variable {
  readonly node: "variable";
  /** The lower-case ones belong to a loop, which knows them by identity. */
  readonly name: "Values" | "Release" | "Chart" | "Capabilities" | "Root" | "item" | "key" | "carried";
  readonly type: ValueType;
  readonly schema?: Schema | undefined;
  /** For a loop's item: the list or map that it is from. */
  readonly itemOf?: Expression;
  /** For a variable that one round of a loop hands to the next. It is set once the loop's body is known. */
  carry?: { readonly loop: Loop; readonly initial: Expression; readonly next: Expression };
}

export interface Member {
  readonly node: "member";
  readonly of: Expression;
  readonly key: string;
  readonly schema?: Schema | undefined;
}

export interface Call {
  readonly node: "call";
  readonly operator: Operator;
  readonly operands: readonly Expression[];
  /** Where more is known than the operator says. */
  readonly type?: ValueType | undefined;
}

/** Its test, like every test, is true or false as in Helm. */
export interface Choice {
  readonly node: "choice";
  readonly test: Expression;
  readonly yes: Expression;
  readonly no: Expression;
}

/**
 * What a list or map does with nil:
 * - `kept`: it stays, as in JavaScript.
 * - `dropped`: it is left out, as in a manifest. In a map it also removes what an earlier part set.
 */
export type NilRule = "kept" | "dropped";

/** Later parts win, as in an object literal. */
export interface MapOf {
  readonly node: "map";
  readonly nil: NilRule;
  readonly parts: readonly Part[];
  readonly prototype?: object | undefined;
}

export interface ListOf {
  readonly node: "list";
  readonly nil: NilRule;
  readonly parts: readonly Part[];
}

export type Part = Expression | Field | When | Each;

export interface Field {
  readonly node: "field";
  readonly key: Expression;
  /** Without one, the key is removed. */
  readonly value: Expression | undefined;
}

/** `...of`, inside a map or a list. */
export interface Spread {
  readonly node: "spread";
  readonly of: Expression;
}

export interface When {
  readonly node: "when";
  readonly test: Expression;
  readonly parts: readonly Part[];
}

export interface Each {
  readonly node: "each";
  readonly loop: Loop;
  readonly parts: readonly Part[];
}

/** Goes through a list, or through a map in the order of its keys. Several expressions may run the same one. */
export interface Loop {
  readonly over: Expression;
  readonly item: Variable;
  readonly key: Variable;
}

/** What a carried variable holds after its loop. */
export interface Final {
  readonly node: "final";
  readonly variable: Variable;
}

/** An operation in its two forms. Neither may fail, because a template computes it whether it is needed or not. */
export interface Operator {
  /** An operator without one returns one of its operands. */
  readonly type?: ValueType;
  /** What a Go template calls a variable that holds its result. */
  readonly name?: string;
  /** Only Helm can compute it, so `value` gives a stand-in. */
  readonly isHelms?: boolean;
  readonly value: (...operands: Value[]) => Value;
  readonly go: (...operands: GoOperand[]) => string;
}

/** An operand as Go template code. */
export interface GoOperand {
  readonly code: string;
  /** The same, converted as `textOf` does. */
  readonly text: string;
  /** The same, with some code in place of nil. */
  readonly or: (empty: string) => string;
}

export const literal = (value: Literal["value"]): Literal => ({ node: "literal", value });

export const ABSENT = literal(undefined);
export const TRUE = literal(true);
export const FALSE = literal(false);

export function operation(operator: Operator, operands: readonly Expression[], type?: ValueType): Call {
  return { node: "call", operator, operands, type };
}

export function isCallOf(operator: Operator, expression: Part): expression is Call & { operator: Operator } {
  return expression.node === "call" && expression.operator === operator;
}

/** The operands of a call of that operator. */
export function operandsOf(operator: Operator, expression: Part): readonly Expression[] | undefined {
  return isCallOf(operator, expression) ? expression.operands : undefined;
}

export function isAbsent(expression: Part): boolean {
  return expression.node === "literal" && (expression.value ?? undefined) === undefined;
}

/** Helm's idea of truth: false, 0, "", an empty map or list, and an absent value are false. */
export function isTrue(value: Value): boolean {
  if (isList(value)) return value.length > 0;
  return isMap(value) ? Object.keys(value).length > 0 : Boolean(value);
}

export function schemaOf(expression: Expression): Schema | undefined {
  return expression.node === "variable" || expression.node === "member" ? expression.schema : undefined;
}

export function carryOf({ carry }: Variable): NonNullable<Variable["carry"]> {
  if (carry === undefined) throw new Error("a carried variable is read before its loop is complete");
  return carry;
}

export function childrenOf(part: Part): readonly Part[] {
  switch (part.node) {
    case "literal":
      return [];
    case "variable":
      return part.carry ? [part.carry.loop.over, part.carry.initial, part.carry.next] : [];
    case "final":
      return [part.variable];
    case "member":
    case "spread":
      return [part.of];
    case "call":
      return part.operands;
    case "choice":
      return [part.test, part.yes, part.no];
    case "field":
      return part.value ? [part.key, part.value] : [part.key];
    case "map":
    case "list":
      return part.parts;
    case "when":
      return [part.test, ...part.parts];
    case "each":
      return [part.loop.over, ...part.parts];
  }
}

/** Visits each part once, however many others share it. `visit` returns false to stay out of a part. */
export function walk(roots: readonly Part[], visit: (part: Part) => boolean): void {
  const seen = new Set<Part>();
  const enter = (part: Part) => {
    if (seen.has(part)) return;
    seen.add(part);
    if (visit(part)) childrenOf(part).forEach(enter);
  };
  roots.forEach(enter);
}

/** The variables that a part reads and does not bind itself. */
export const freeVariables: (part: Part) => ReadonlySet<Variable> = byIdentity((part) => {
  if (part.node === "variable") return new Set([part]);
  if (part.node === "each") return freeOutside(part.loop, part.parts);
  if (part.node === "final") return freeOutside(carryOf(part.variable).loop, [part.variable]);
  return freeIn(childrenOf(part));
});

function freeIn(parts: readonly Part[]): Set<Variable> {
  const variables = new Set<Variable>();
  for (const part of parts) {
    if (part.node === "literal") continue;
    for (const variable of freeVariables(part)) variables.add(variable);
  }
  return variables;
}

function freeOutside(loop: Loop, body: readonly Part[]): Set<Variable> {
  const carried = carriedFor(loop, body);
  const variables = freeIn([...body, ...carried.map((variable) => carryOf(variable).next)]);
  for (const bound of [loop.item, loop.key, ...carried]) variables.delete(bound);
  return new Set([...variables, ...freeIn([loop.over, ...carried.map((one) => carryOf(one).initial)])]);
}

/** The variables that a loop must carry to run a body. */
export function carriedFor(loop: Loop, body: readonly Part[]): Variable[] {
  const needed = freeIn(body);
  const isCarried = (variable: Variable) => variable.carry?.loop === loop;
  for (const variable of needed) {
    if (isCarried(variable)) for (const next of freeVariables(carryOf(variable).next)) needed.add(next);
  }
  return [...needed].filter(isCarried);
}

export function isConstant(part: Part): boolean {
  return freeVariables(part).size === 0;
}

const identities = new Map<string, number>();
let lastSerial = 0;

/** A number of its own for each object. */
export const serialOf: (object: object) => number = byIdentity(() => ++lastSerial);

/** A number that is the same for parts that are written alike. */
export const idOf: (part: Part) => number = byIdentity((part) => {
  const inside = part.node === "variable" ? [] : childrenOf(part).map(idOf);
  return entry(identities, `${part.node} ${inside.join()} ${detailOf(part)}`, () => identities.size);
});

function detailOf(part: Part): string | number {
  switch (part.node) {
    case "literal":
      return `${typeof part.value} ${String(part.value)}`;
    case "variable":
      return serialOf(part);
    case "member":
      return part.key;
    case "call":
      return serialOf(part.operator);
    case "each":
      return serialOf(part.loop);
    case "map":
    case "list":
      return part.nil;
    default:
      return "";
  }
}

/** Where in the chart's values the expression points, if it is a plain reference. */
export function valuePathOf(expression: Part): Path | undefined {
  if (expression.node === "variable") return expression.name === "Values" ? [] : undefined;
  if (expression.node !== "member") return undefined;
  const parent = valuePathOf(expression.of);
  return parent && [...parent, expression.key];
}

/** Every value that the expression reads. */
export function valuePathsIn(expression: Part): Path[] {
  const paths: Path[] = [];
  walk([expression], (part) => {
    const path = valuePathOf(part);
    if (path) paths.push(path);
    return path === undefined;
  });
  return paths;
}

/** What the chart's author called an expression, for the variables of a Go template. */
export const givenNames = new WeakMap<Expression, string>();
