import type { Files } from "../output/files.js";
import type { Problem } from "../problems/problem.js";
import type { RenderedFleet } from "../render/fleet.js";

export interface Stack {
  readonly path: string;
}

export function planCloud(fleet: RenderedFleet, problems: Problem[]): Stack[] {
  problems.push();
  return fleet.clusters.slice(0, 0).map(({ id }) => ({ path: id }));
}

export function printStacks(stacks: readonly Stack[]): Files {
  return new Map(stacks.map(({ path }) => [path, ""]));
}
