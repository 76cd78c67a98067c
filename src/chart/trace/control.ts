// Branches and jumps. Where a test is unknown both sides run, and what each does holds only on its side.
import { InputError } from "../../base/errors.js";
import { ChartError } from "../../model/chart-error.js";
import { isKind } from "../analysis.js";
import { literal, type Expression } from "../expression.js";
import { KIND_TESTS, anyOf, negation } from "../operators/logic.js";
import { concatenate } from "../operators/text.js";
import { liftData } from "./lift.js";
import {
  addFailure,
  along,
  enter,
  enterTest,
  facts,
  onUndo,
  state,
  stepsSince,
  testOf,
  within,
  type Jump,
  type JumpTarget,
  type Route,
} from "./state.js";
import { fork, Fork, isObject, kindsOf, settle, truthOf, Unknown } from "./values.js";
import { forgetSkippedChanges } from "./copies.js";

/** Thrown when no values get any further on this route. The nearest branch or block catches it. */
export const DEAD_END = new Error("the chart refuses every value");

/** What running some code gave. Undefined if it never got to its end. */
type Completion = { readonly value: unknown } | undefined;

function isRefusal(thrown: unknown): boolean {
  const isOverflow = thrown instanceof RangeError && thrown.message.includes("call stack");
  return thrown instanceof ChartError || thrown instanceof InputError || isOverflow;
}

/** Notes that the values on this route throw. */
function raise(thrown: unknown): void {
  if (isRefusal(thrown)) throw thrown;
  const { route, catcher, site } = state;
  state.jumps.push({ route, target: catcher, value: thrown, site });
  if (catcher) return;
  const message: unknown = isObject(thrown) && "message" in thrown ? thrown.message : thrown;
  addFailure(concatenate([liftData(message ?? "")]), "The chart throws this for these values.");
}

/** Runs code that only some values reach. */
export function runConditional(run: () => unknown): Completion {
  const { site } = state;
  try {
    return { value: settle(run()) };
  } catch (thrown) {
    if (thrown !== DEAD_END) raise(thrown);
    state.site = site;
    return undefined;
  }
}

/** Goes on after a piece of code, with only the values that did not jump out of it. */
export function resume(start: Route, firstJump: number): void {
  state.route = start;
  const pending = state.jumps.splice(firstJump);
  for (const jump of pending) {
    const steps = stepsSince(start, jump.route);
    // A refusal is worth remembering only where it narrows a type.
    if (jump.target || steps.length === 1) state.jumps.push(jump);
    if (steps.some(({ loop }) => loop)) continue;
    const stays = facts().simplify(negation(testOf(steps)));
    if (stays.node === "literal") continue;
    if (jump.target) enterTest(stays);
    else if (steps.length === 1) enter({ facts: facts().assume(stays) });
  }
}

export function noteDecision(test: Expression): void {
  state.decisions.push(along(state.route, { node: "when", test, parts: [literal(state.decisions.length)] }));
  onUndo(() => state.decisions.pop());
}

export function branchOn(
  condition: Expression,
  yes: () => unknown,
  no: () => unknown = () => undefined,
): unknown {
  const test = facts().simplify(condition);
  if (test.node === "literal") return test.value ? yes() : no();
  noteDecision(test);
  const [start, firstJump] = [state.route, state.jumps.length];
  const side = (holds: Expression, run: () => unknown) => {
    state.route = start;
    enterTest(holds);
    return runConditional(run);
  };
  const [first, second] = [side(test, yes), side(negation(test), no)];
  resume(start, firstJump);
  if (first && second) return fork(test, first.value, second.value);
  const only = first ?? second;
  if (!only) throw DEAD_END;
  return only.value;
}

export function branch(condition: unknown, yes: () => unknown, no?: () => unknown): unknown {
  return branchOn(truthOf(condition), yes, no);
}

/** Runs code on each thing that a value may be. An Unknown reaches it with only one kind. */
export function split(value: unknown, run: (leaf: unknown) => unknown): unknown {
  const settled = settle(value);
  if (settled instanceof Fork)
    return branchOn(
      settled.test,
      () => split(settled.yes, run),
      () => split(settled.no, run),
    );
  if (!(settled instanceof Unknown)) return run(settled);
  const kinds = [...KIND_TESTS.keys()].filter((kind) => kind & kindsOf(settled));
  const from = (index: number): unknown => {
    const leaf = () => run(settle(settled));
    if (index >= kinds.length - 1) return leaf();
    return branchOn(isKind(settled.expression, kinds[index] ?? 0), leaf, () => from(index + 1));
  };
  return from(0);
}

/** As `split`, for choices alone. */
export function splitForks(value: unknown, run: (leaf: unknown) => unknown): unknown {
  const settled = settle(value);
  if (!(settled instanceof Fork)) return run(settled);
  return branchOn(
    settled.test,
    () => splitForks(settled.yes, run),
    () => splitForks(settled.no, run),
  );
}

export function jump(target: JumpTarget, value?: unknown, site = state.site): never {
  state.jumps.push({
    route: state.route,
    target,
    value: settle(value),
    site,
    outdated: new Map(state.outdated),
  });
  throw DEAD_END;
}

/** Takes the jumps that land on a target out of those that are pending. */
function landings(target: JumpTarget, firstJump: number): Jump[] {
  const made = state.jumps.splice(firstJump);
  state.jumps.push(...made.filter((one) => one.target !== target));
  const landed = made.filter((one) => one.target === target);
  landed.forEach(forgetSkippedChanges);
  return landed;
}

/** The value of the first jump that is taken, or else of the code's end. */
function valueAfter(start: Route, jumps: readonly Jump[], end: Completion): unknown {
  let known = facts();
  const tests = jumps.map(({ route }) => {
    const test = known.simplify(testOf(stepsSince(start, route)));
    known = known.assume(negation(test));
    return test;
  });
  const last = end ?? jumps.at(-1);
  return jumps.reduceRight(
    (later, { value }, index) => fork(tests[index] ?? literal(true), value, later),
    last?.value,
  );
}

/** Runs code that `jump` can leave. */
export function block(run: (target: JumpTarget) => unknown): unknown {
  const [target, firstJump, { site }] = [{ start: state.route }, state.jumps.length, state];
  let end: Completion;
  try {
    end = { value: run(target) };
  } catch (thrown) {
    // After a jump that some values took, only the others throw.
    if (thrown !== DEAD_END && !state.jumps.slice(firstJump).some((one) => one.target)) throw thrown;
    if (thrown !== DEAD_END) raise(thrown);
    state.site = site;
  }
  const jumps = landings(target, firstJump);
  if (end && jumps.length === 0) return end.value;
  state.route = target.start;
  const value = valueAfter(target.start, jumps, end);
  resume(target.start, firstJump);
  if (!end && jumps.length === 0) throw DEAD_END;
  return value;
}

export function tryCatch(run: () => unknown, handle: (thrown: unknown) => unknown): void {
  const [target, firstJump, outer] = [{ start: state.route }, state.jumps.length, state.catcher];
  state.catcher = target;
  const end = runConditional(run);
  state.catcher = outer;
  const throws = landings(target, firstJump);
  state.route = target.start;
  const thrown = valueAfter(target.start, throws, undefined);
  const test = facts().simplify(anyOf(throws.map(({ route }) => testOf(stepsSince(target.start, route)))));
  let handled: Completion;
  if (test.node !== "literal" || test.value) {
    if (test.node !== "literal") enterTest(test);
    handled = runConditional(() => handle(thrown));
  }
  resume(target.start, firstJump);
  if (!end && !handled) throw DEAD_END;
}

/** The `finally` block runs for all values that entered the `try`. A jump out of it replaces a pending jump or throw. */
export function tryFinally(run: () => unknown, finish: () => unknown): void {
  const [held, firstJump, outer] = [{ start: state.route }, state.jumps.length, state.catcher];
  state.catcher = held;
  const end = runConditional(run);
  state.catcher = outer;
  const pending = state.jumps.splice(firstJump);
  state.route = held.start;
  const finished = runConditional(finish);
  const exits = state.jumps.slice(firstJump).map(({ route }) => testOf(stepsSince(held.start, route)));
  const { site } = state;
  for (const one of finished ? pending : []) {
    within(one.route, () => {
      const stands = facts().simplify(negation(anyOf(exits)));
      if (stands.node !== "literal") enterTest(stands);
      else if (!stands.value) return;
      state.site = one.site;
      if (one.target === held) splitForks(one.value, raise);
      else state.jumps.push({ ...one, route: state.route, outdated: undefined });
    });
  }
  state.site = site;
  resume(held.start, firstJump);
  if (!end || !finished) throw DEAD_END;
}
