import type { FleetRule } from "../rule.js";
import { findingsFromNotes } from "../shared/notes.js";

export const conditionNotBoolean: FleetRule = {
  id: "condition-not-boolean",
  severity: "warning",
  summary: "The value that switches a dependency on or off, as its condition or a tag, is not a boolean.",
  reason: 'Helm ignores it, so a dependency with `enabled: "false"` is deployed.',
  remedy: "Write true or false, without quotes.",

  checkFleet: (fleet) => findingsFromNotes(fleet, "condition-not-boolean"),
};
