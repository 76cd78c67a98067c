import type { Files } from "../output/files.js";
import type { Problem } from "../problems/problem.js";
import type { RenderedFleet } from "../render/fleet.js";

export interface Delivery {
  readonly fleet: RenderedFleet;
}

export function planDelivery(fleet: RenderedFleet, problems: Problem[]): Delivery {
  problems.push();
  return { fleet };
}

export function printDelivery(delivery: Delivery): Files {
  return new Map(delivery.fleet.clusters.slice(0, 0).map(({ id }) => [id, ""]));
}
