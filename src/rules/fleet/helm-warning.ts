import type { FleetRule } from "../rule.js";
import { findingsFromNotes } from "../shared/notes.js";

export const helmWarning: FleetRule = {
  id: "helm-warning",
  severity: "warning",
  summary: "Helm prints a warning while it renders a chart.",
  reason:
    "Helm goes on after it has skipped a value or an object, and nobody reads what it prints in Argo CD.",
  remedy: "Correct the values or the chart.",

  checkFleet: (fleet) => findingsFromNotes(fleet, "helm-warning"),
};
