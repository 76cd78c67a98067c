import type { FleetFacts } from "../config/facts.js";

export type CloudDeclaration<Values> = (values: Values, fleet: FleetFacts) => unknown;
