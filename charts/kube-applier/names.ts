import { text, type Input } from "fleetc";

/** The controller appends `-applydesires` or `-readdesires` to get a table's name. */
export const tablePrefix = (cluster: Input<string>, side: "specs" | "status") => text`${cluster}-${side}`;

export const specsQueue = (cluster: Input<string>) => text`${cluster}-specs-notifications`;
