import type { CompiledFleet } from "../pipeline/compile.js";
import type { Position } from "../problems/problem.js";
import type { Flaw, Rule } from "./rule.js";

export type { CompiledFleet };

export interface FleetFlaw extends Flaw {
  /** The config line to blame. */
  readonly at: Position | undefined;
  /** The id of the cluster that it reaches, whose `policy.rules` applies. Yield one flaw for each. */
  readonly cluster: string;
  /** The app whose `suppress` may excuse it. */
  readonly app?: string;
}

/** A rule over the whole compiled fleet. Only `synth` runs it. */
export interface FleetRule extends Rule {
  readonly checkFleet: (fleet: CompiledFleet) => Iterable<FleetFlaw>;
}
