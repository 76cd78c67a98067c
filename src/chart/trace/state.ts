// Where the one run of a chart's code stands: which tests and loops lead here, and what it has found so far.
import type { Position } from "../../base/problem.js";
import { ChartError } from "../../model/chart-error.js";
import { NO_FACTS, type Facts } from "../analysis.js";
import { idOf, literal, type Expression, type Loop, type Part } from "../expression.js";
import { allOf, negation } from "../operators/logic.js";
import { currentSession } from "../session.js";

/** A test that holds, or a round of a loop. With neither, it only adds facts. */
export interface RouteStep {
  readonly test?: Expression;
  readonly loop?: Loop;
  readonly facts: Facts;
}

export type Route = readonly RouteStep[];

/** Values that the chart refuses. */
export interface Failure {
  /** The message, inside the tests and loops under which it applies. */
  readonly message: Part;
  readonly remedy: string;
  /** The chart's line, where that is to blame rather than a value. */
  readonly at?: Position | undefined;
  /** It applies only if this expression reaches the output. */
  readonly ifUsed?: Expression | undefined;
  /** How many of the recorded branches come before it in the run. */
  readonly branchesBefore: number;
}

/** Where a `return`, `break`, `continue` or caught `throw` lands. */
export interface JumpTarget {
  readonly start: Route;
}

/** A way out that only some values take. Without a target, they are refused. */
export interface Jump {
  readonly route: Route;
  readonly target?: JumpTarget;
  readonly value?: unknown;
  /** For a `throw`, its line. */
  readonly site?: Position | undefined;
  /** Which copies were outdated when it was taken. */
  readonly outdated?: TraceState["outdated"] | undefined;
}

/** A statement that may make the plain run differ from the template. */
export interface Suspect {
  readonly at: Position;
  readonly reason: string;
  readonly isLikely: boolean;
}

/** One side of a test or loop in the project's own code. */
export interface BranchSide {
  readonly at: Position;
  /** Completes "no case": "makes this test true". */
  readonly side: string;
  /** An item for each time that some values take this side. */
  readonly taken: Part;
}

/** What a call of one of the chart's functions gave, as it would be in a manifest. */
export interface FunctionResult {
  readonly name: string;
  readonly value: Expression;
  /** Those of its parameters that a named template could take. */
  readonly parameters: readonly (readonly [name: string, argument: Expression])[];
}

/** Stands for any key of an object, and for a whole list or variable. */
export const EVERY_KEY = Symbol("every key");

/** One try at a loop's body, with what it touched that is older than the loop. */
export interface LoopPass {
  readonly step: RouteStep;
  readonly reads: Map<object, Set<unknown>>;
  readonly writes: Map<object, Set<unknown>>;
  /** The reads of lists and objects that may be copies. */
  readonly uses: { readonly copy: Expression; readonly key: unknown; readonly site: Position | undefined }[];
}

export interface TraceState {
  route: Route;
  /** The last line of the project's own code that ran. */
  site: Position | undefined;
  catcher: JumpTarget | undefined;
  jumps: Jump[];
  readonly passes: LoopPass[];
  /** How to take back each change made in the open passes. */
  readonly undo: (() => void)[];
  readonly failures: Failure[];
  /** What the run branched on or looped over, inside the loops around it. */
  readonly decisions: Part[];
  /** The reasons for which only Helm can render some values, each inside the tests and loops that lead to it. */
  readonly helmNeeds: Part[];
  readonly branches: BranchSide[];
  readonly suspects: Suspect[];
  readonly results: FunctionResult[];
  /** For each copy of an object, the keys under which the original has changed since. */
  readonly outdated: Map<Part, readonly unknown[]>;
  /** Whether searches and lookups lead back to the chart's own objects. It makes longer templates. */
  followsCopies: boolean;
}

const initial = (): TraceState => ({
  route: [],
  site: undefined,
  catcher: undefined,
  jumps: [],
  passes: [],
  undo: [],
  failures: [],
  decisions: [],
  helmNeeds: [],
  branches: [],
  suspects: [],
  results: [],
  outdated: new Map(),
  followsCopies: false,
});

export const state = initial();

export function resetState(): void {
  Object.assign(state, initial());
}

export const facts = (): Facts => state.route.at(-1)?.facts ?? NO_FACTS;

const LONGEST_ROUTE = 300;

export function enter(step: RouteStep): void {
  if (state.route.length > LONGEST_ROUTE) {
    throw new ChartError(
      "how often this code repeats depends on values",
      "Helm can only go through a list or count to a number. Use for…of, or for (let i = 0; i < n; i++).",
    );
  }
  state.route = [...state.route, step];
}

export const enterTest = (test: Expression) => enter({ test, facts: facts().assume(test) });

/** Runs code as if at another place, where it was put off. */
export function within<Result>(route: Route, run: () => Result): Result {
  const before = state.route;
  state.route = route;
  const result = run();
  state.route = before;
  return result;
}

/** The tests and loops of a route that an earlier one does not have. */
export function stepsSince(earlier: Route, route: Route = state.route): RouteStep[] {
  const isShared = ({ test, loop }: RouteStep) =>
    earlier.some((step) => (loop ? step.loop === loop : step.test && test && idOf(step.test) === idOf(test)));
  return route.filter(
    (step, index) => (step.test ?? step.loop) && step !== earlier[index] && !isShared(step),
  );
}

export const testOf = (steps: readonly RouteStep[]) => allOf(steps.flatMap(({ test }) => test ?? []));

/** A part inside the tests and loops of a route. */
export function along(route: Route, part: Part): Part {
  return route.reduceRight((inside: Part, { test, loop }): Part => {
    if (loop) return { node: "each", loop, parts: [inside] };
    if (!test) return inside;
    const isNested = inside.node === "when";
    return {
      node: "when",
      test: isNested ? allOf([test, inside.test]) : test,
      parts: isNested ? inside.parts : [inside],
    };
  }, part);
}

const births = new WeakMap<object, Route>();

/** The prototypes of the objects that are being constructed, each with the route of its `new`. */
export const constructing: { readonly prototype: unknown; readonly route: Route }[] = [];

/** Notes that an object is made here. A change to it is conditional only on what is entered later. */
export function born<Made>(made: Made, route = state.route): Made {
  if (typeof made !== "object" || made === null || births.has(made)) return made;
  births.set(made, route);
  if (!currentSession()) madeOnLoad.add(made);
  return made;
}

const madeOnLoad = new WeakSet<object>();

/** Remembers a change to a variable or object of a module, which the next run of `build` would see. */
export function noteLastingChange(changed: object): void {
  if (!madeOnLoad.has(changed) || !currentSession() || !state.site) return;
  const reason = "This changes something that was made outside build(), so each run sees the runs before it.";
  state.suspects.push({ at: state.site, reason, isLikely: true });
}

export const hasBirth = (object: object) => births.has(object);

export function birthOf(object: object): Route {
  if (!births.has(object)) {
    const prototype: unknown = Object.getPrototypeOf(object);
    const creation = constructing.findLast((one) => one.prototype === prototype);
    if (creation) born(object, creation.route);
  }
  return births.get(object) ?? [];
}

export function rebirth(object: object, route: Route): void {
  births.set(object, route);
}

/** Notes a read or a write, since a loop that does both to one thing must carry it from round to round. */
export function touch(how: "reads" | "writes", object: object, key: unknown = EVERY_KEY): void {
  for (const pass of state.passes) {
    if (birthOf(object).some(({ loop }) => loop === pass.step.loop)) continue;
    pass[how].set(object, (pass[how].get(object) ?? new Set()).add(key));
  }
}

export function onUndo(undo: () => void): void {
  if (state.passes.length > 0) state.undo.push(undo);
}

export function addFailure(message: Expression, remedy: string, ifUsed?: Expression): void {
  state.failures.push({
    message: along(state.route, message),
    remedy,
    at: state.site,
    ifUsed,
    branchesBefore: state.branches.length,
  });
  onUndo(() => state.failures.pop());
}

/**
 * Refuses the values for which a test holds, in fleetc and in Helm alike. It is for what JavaScript would throw on,
 * and for what Helm would compute otherwise.
 */
export function refuseIf(condition: Expression, message: string, remedy: string, ifUsed?: Expression): void {
  const test = facts().simplify(condition);
  if (test.node === "literal" && !test.value) return;
  within([...state.route, { test, facts: facts() }], () => addFailure(literal(message), remedy, ifUsed));
  if (ifUsed === undefined && test.node !== "literal") enter({ facts: facts().assume(negation(test)) });
}

/** For code that no values make right. */
export function unsupported(what: string, remedy: string): ChartError {
  return new ChartError(`${what} cannot be turned into a Helm template`, remedy);
}
