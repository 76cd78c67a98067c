// What the printer knows of the template that it is in: its variables, and what they are called.
import { byIdentity } from "../../base/memo.js";
import { isPresent, type Facts } from "../analysis.js";
import {
  childrenOf,
  freeVariables,
  givenNames,
  idOf,
  isCallOf,
  operandsOf,
  walk,
  type Expression,
  type Part,
  type Variable,
} from "../expression.js";
import { ALL, GUARDED, NOT, SOME } from "../operators/logic.js";
import { plainTest } from "../presence.js";
import type { GoLine } from "./go-syntax.js";
import { numbered, type GoDefinition } from "./layout.js";

/** Some of a list's or map's parts that a named template prints. */
export interface Included {
  readonly start: number;
  readonly end: number;
  readonly call: string;
  /** Whether `fromYaml` reads the result back as it is. */
  readonly isReadable: boolean;
}

/** Finds what the chart's own functions gave, and the named templates for them. */
export interface Includes {
  /** The call that gives a text, or that is empty unless a test holds. */
  value(expression: Expression, as: "text" | "test", scope: GoScope): string | undefined;
  parts(parts: readonly Part[], of: "list" | "map", scope: GoScope): Included[];
}

/** A file, or a named template. */
interface GoFile {
  /** The code for Helm's root object. */
  readonly root: string;
  readonly includes: Includes;
  /** The parts that it needs more than once. */
  readonly shared: ReadonlySet<number>;
  readonly givenNames: ReadonlyMap<number, string>;
  /** The code for each parameter of a named template, by the id of its argument. */
  readonly parameters: ReadonlyMap<number, string>;
  readonly definitions: GoDefinition[];
  variables: number;
}

/** A file, the body of a `range`, or one line that needs a guarded value. */
export interface GoScope {
  readonly file: GoFile;
  readonly outer?: GoScope;
  readonly bound: ReadonlyMap<Variable, string>;
  readonly declared: Map<number, string>;
  /** For one line: what the tests around it say. */
  readonly facts?: Facts;
}

/** The operands of `a || b || c`. */
export function optionsOf(part: Part): Expression[] | undefined {
  if (
    part.node !== "choice" ||
    ![part.test, plainTest(part.test)].some((test) => idOf(test) === idOf(part.yes))
  )
    return undefined;
  return [part.yes, part.no].flatMap((side) => (givenNames.has(side) ? side : (optionsOf(side) ?? side)));
}

export function fileScope(
  parts: readonly Part[],
  includes: Includes,
  parameters?: ReadonlyMap<number, string>,
): GoScope {
  const [seen, shared, names] = [new Set<number>(), new Set<number>(), new Map<number, string>()];
  const count = (part: Part) => {
    const name = givenNames.get(part as Expression);
    if (name !== undefined && !names.has(idOf(part))) names.set(idOf(part), name);
    const isNew = !seen.has(idOf(part));
    (isNew ? seen : shared).add(idOf(part));
    if (isNew) (optionsOf(part) ?? childrenOf(part)).forEach(count);
  };
  parts.forEach(count);
  const root = parameters ? "$.root" : "$";
  const file = {
    root,
    includes,
    shared,
    givenNames: names,
    parameters: parameters ?? new Map(),
    definitions: [],
    variables: 0,
  };
  return { file, bound: new Map(), declared: new Map() };
}

export const lineScope = (outer: GoScope, facts: Facts): GoScope => ({
  file: outer.file,
  outer,
  facts,
  bound: new Map(),
  declared: new Map(),
});

const holdsGuard: (part: Part) => boolean = byIdentity(
  (part) => isCallOf(GUARDED, part) || (part.node !== "variable" && childrenOf(part).some(holdsGuard)),
);

/** The innermost scope that an expression needs: for one of its variables, or for the tests that spare it a guard. */
export function homeOf(expression: Expression, scope: GoScope): GoScope {
  const needsIt = scope.facts
    ? holdsGuard(expression)
    : [...scope.bound.keys()].some((variable) => freeVariables(expression).has(variable));
  return needsIt || !scope.outer ? scope : homeOf(expression, scope.outer);
}

export function newVariable({ file }: GoScope, wish: string): string {
  const words = wish
    .replace(/.*[./]/, "")
    .replace(/[^A-Za-z0-9]+(.?)/g, (_, next: string) => next.toUpperCase());
  return numbered(words || "value", ++file.variables);
}

export function define(scope: GoScope, variable: string, lines: readonly GoLine[]): string {
  const loops = new Set<GoScope>();
  for (let at: GoScope | undefined = scope; at; at = at.outer) loops.add(at);
  scope.file.definitions.push({ variable, lines, loops });
  return variable;
}

const VAGUE_WISHES = new Set(["value", "item", "items", "key", "message", "next"]);

export const givenName = (expression: Expression, { file }: GoScope) =>
  file.givenNames.get(idOf(expression)) ?? givenNames.get(expression);

/** The author's name for an expression, or one after the values that it reads, or else the wish. */
export function nameFor(expression: Expression, scope: GoScope, wish: string): string {
  const own =
    expression.node === "call"
      ? expression.operator.name
      : expression.node === "member"
        ? expression.key
        : undefined;
  const given = givenName(expression, scope) ?? own;
  if (given !== undefined) return given;
  const subjects = new Set<string>();
  const isChosen = expression.node === "choice" && wish !== "test";
  walk(isChosen ? [expression.yes, expression.no] : [expression], (part) => {
    if (part.node === "member") subjects.add(part.key);
    return part.node !== "member" && subjects.size < 2;
  });
  const [subject] = subjects;
  if (subject === undefined) return wish;
  if (wish !== "test") return VAGUE_WISHES.has(wish) ? subject : wish;
  if (expression.node === "list") return `matching-${subject}`;
  return asksForPresence(expression) ? `has-${subject}` : `${subject}-matches`;
}

function asksForPresence(test: Expression): boolean {
  const [first] = operandsOf(ALL, test) ?? operandsOf(SOME, test) ?? [];
  if (first) return asksForPresence(first);
  const [[subject] = []] = (operandsOf(NOT, test) ?? []).map((inside) =>
    inside.node === "call" ? inside.operands : [],
  );
  return subject ? idOf(isPresent(subject)) === idOf(test) : test.node === "member";
}
