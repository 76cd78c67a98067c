import type { FleetRule } from "../rule.js";
import { findingsFromNotes } from "../shared/notes.js";

export const nestedDependency: FleetRule = {
  id: "nested-dependency",
  severity: "warning",
  summary:
    "A `file://` dependency lacks a dependency of its own, and what fleetc fetches for it gives objects.",
  reason:
    "Helm and Argo CD fetch only a chart's own dependencies, so these objects do not run where the chart's folder is deployed as it is.",
  remedy: "If you want the objects, suppress this rule. If not, set chart.nestedDependencies: false.",

  checkFleet: (fleet) => findingsFromNotes(fleet, "nested-dependency"),
};
