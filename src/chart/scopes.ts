import { Construct, type IConstruct } from "constructs";
import type { Expression, Part } from "./expression.js";
import { fixedText } from "./symbolic.js";
import { truthOf } from "./trace/values.js";
import { adopt } from "./trace/calls.js";
import { along, birthOf, hasBirth, state, type Route } from "./trace/state.js";
import { liftOutput } from "./trace/lift.js";
import type { Scalar } from "./types.js";

/** Construct ids never reach the output, so charts need not invent them. */
export function nextId(scope: Construct): string {
  return `#${scope.node.children.length}`;
}

/** The tests and loops of traced code under which a construct was made. */
export function routeOf(construct: IConstruct): Route {
  const known = construct.node.scopes.findLast(hasBirth);
  return known ? birthOf(known) : [];
}

/** A part, under the tests and loops that a construct's existence depends on. */
export function underConditions(construct: IConstruct, part: Part): Part {
  return along(routeOf(construct), part);
}

/** What a chart states beside its objects. */
export type ChartStatement =
  | {
      readonly topic: "failure";
      readonly message: Part;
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
export function failIf(
  scope: Construct,
  condition: Scalar | undefined,
  message: string,
  remedy: string,
): void {
  new Stated(scope, {
    topic: "failure",
    message: { node: "when", test: truthOf(condition), parts: [liftOutput(message)] },
    remedy: fixedText(remedy, "a remedy"),
    branchesBefore: state.branches.length,
  });
}
