import type { Position } from "../base/problem.js";
import type { Bindings } from "./evaluate.js";
import { walk, type Expression, type ListOf, type Part } from "./expression.js";
import type { BranchSide, Failure, FunctionResult, Suspect } from "./trace/state.js";

/** A built chart: objects with holes, and what the chart states beside them. */
export interface Template {
  readonly chartInfo: Bindings["Chart"];
  readonly objects: readonly TemplateObject[];
  readonly failures: readonly Failure[];
  /** Objects for a hosted cluster, by file name. */
  readonly bootstrap: readonly { readonly folder: string; readonly files: Expression }[];
  /** A list of the CRDs that the chart needs and does not ship. */
  readonly crds: Expression;
  readonly notes?: Expression | undefined;
  /** A list that is the same for two sets of values if the code takes the same branches for both. */
  readonly decisions: Expression;
  /** A list of `HelmNeed`s. */
  readonly helmNeeds: ListOf;
  readonly branches: readonly BranchSide[];
  readonly results: readonly FunctionResult[];
  readonly suspects: readonly Suspect[];
  /** Where the code read chance, the clock or the environment. */
  readonly outsideReads: readonly Suspect[];
}

/** Why only Helm can render an app. */
export type HelmNeed = "tpl" | "password";

export interface TemplateObject {
  /** Each of these is undefined when it depends on values. */
  readonly apiVersion: string | undefined;
  readonly kind: string | undefined;
  readonly name: string | undefined;
  /** The object under its conditions and loops, so a list of any number of objects. */
  readonly body: ListOf;
  /** The line that made it, if that is known. */
  readonly at?: Position | undefined;
}

export const listOf = (...parts: Part[]): ListOf => ({ node: "list", nil: "dropped", parts });

/** Visits every part of a template's objects and refusals once. */
export function walkTemplate({ objects, failures }: Template, visit: (part: Part) => unknown): void {
  walk(
    [...objects.map(({ body }) => body), ...failures.map(({ message }) => message)],
    (part) => (visit(part), true),
  );
}
