import { Construct, type IConstruct } from "constructs";
import { literal, type Expression, type Part } from "./expression.js";
import type { Condition } from "./helpers/logic.js";
import { fixedText, lift } from "./symbolic.js";
import { hasPlainValues } from "./session.js";
import { scalarOf, truthOf } from "./trace/values.js";
import { adopt } from "./trace/calls.js";
import { along, birthOf, hasBirth, state, type Route } from "./trace/state.js";
import type { Input } from "./types.js";
import { NO_FACTS } from "./analysis.js";

/** Construct ids never reach the output, so charts need not invent them. */
export function nextId(scope: Construct): string {
  return `#${scope.node.children.length}`;
}

class Conditional extends Construct {
  constructor(
    scope: Construct,
    readonly test: Expression,
  ) {
    super(scope, nextId(scope));
    adopt(this);
  }
}

/**
 * A scope whose objects exist only where the condition holds.
 * @deprecated For `defineChart`. In `chart`, write `if`.
 */
export function onlyIf(scope: Construct, condition: Condition): Construct {
  return new Conditional(
    scope,
    hasPlainValues() && scalarOf(condition) ? truthOf(condition) : lift(condition),
  );
}

/** The tests and loops of traced code under which a construct was made. */
export function routeOf(construct: IConstruct): Route {
  const known = construct.node.scopes.findLast(hasBirth);
  return known ? birthOf(known) : [];
}

/** A part, under all that a construct's existence depends on: its route, and every `onlyIf` around it. */
export function underConditions(construct: IConstruct, part: Part, route = routeOf(construct)): Part {
  const conditions = construct.node.scopes.filter((scope) => scope instanceof Conditional);
  return along([...route, ...conditions.map(({ test }) => ({ test, facts: NO_FACTS }))], part);
}

/** Whether what is added to a scope at this point exists for all values. */
export function isUnconditional(scope: IConstruct): boolean {
  const part = underConditions(scope, literal(true), state.route);
  return (
    part.node === "literal" ||
    (part.node === "when" && part.test.node === "literal" && Boolean(part.test.value))
  );
}

/** What a chart states beside its objects. */
export type ChartStatement =
  | {
      readonly topic: "failure";
      readonly message: Expression;
      readonly remedy: string;
      readonly branchesBefore: number;
    }
  | { readonly topic: "labels"; readonly labels: unknown }
  | { readonly topic: "bootstrap"; readonly folder: string; readonly files: Expression }
  | { readonly topic: "crd"; readonly use: Expression };

export class Stated extends Construct {
  constructor(
    scope: Construct,
    readonly statement: ChartStatement,
  ) {
    super(scope, nextId(scope));
    adopt(this);
  }
}

/** Refuses values for which the condition holds, in fleetc and in Helm alike. The error is at the value's line. */
export function failIf(scope: Construct, condition: Condition, message: Input<string>, remedy: string): void {
  new Stated(onlyIf(scope, condition), {
    topic: "failure",
    message: lift(message),
    remedy: fixedText(remedy, "a remedy"),
    branchesBefore: state.branches.length,
  });
}
