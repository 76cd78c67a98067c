import type { FleetRule } from "../rule.js";
import { findingsFromNotes } from "../shared/notes.js";

export const numberMisprinted: FleetRule = {
  id: "number-misprinted",
  severity: "warning",
  summary: "A Helm chart prints a number of the values with an exponent, as `7.304918e+06`.",
  reason:
    "Helm reads every number in a file as a float. An image tag or an id that is spelt so names nothing.",
  remedy: "Put the number in quotes, so that it stays text.",

  checkFleet: (fleet) => findingsFromNotes(fleet, "number-misprinted"),
};
