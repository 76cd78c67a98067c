import type { Problem } from "../base/problem.js";

export function findingAsJson({ rule, severity, message, remedy, at, object, field }: Problem) {
  return { rule, severity, message, remedy, ...at, object, field };
}
