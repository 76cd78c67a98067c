import type { FleetRule } from "../rule.js";
import { findingsFromNotes } from "../shared/notes.js";

export const dependencyVersion: FleetRule = {
  id: "dependency-version",
  severity: "warning",
  summary: "A chart's `charts/` folder holds a dependency in a version that its Chart.yaml does not ask for.",
  reason:
    "Helm renders the version that is there, without a word, and ignores that entry's alias and condition.",
  remedy: "Run `helm dependency update` for the chart, or remove the old version from charts/.",

  checkFleet: (fleet) => findingsFromNotes(fleet, "dependency-version"),
};
