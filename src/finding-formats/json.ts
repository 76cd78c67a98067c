import type { RuleProblem } from "../rules/engine.js";

export function findingAsJson({ rule, severity, message, remedy, at, object, field }: RuleProblem) {
  return { rule, severity, message, remedy, ...at, object, field };
}
