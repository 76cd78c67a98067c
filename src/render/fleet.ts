import type { App } from "../config/app.js";
import type { Cluster } from "../config/cluster.js";
import type { Placement } from "../config/placement.js";
import type { Problem } from "../problems/problem.js";
import { Refusal } from "../problems/refusal.js";
import type { RenderedApp } from "../sources/source.js";

/** Every cluster and what runs on it, in the order of the config. */
export interface RenderedFleet {
  /** The project's absolute path. */
  readonly project: string;
  readonly clusters: readonly Cluster[];
  readonly apps: readonly RenderedApp[];
  /** Apps with `decommission: true`. They have no values and no objects. */
  readonly decommissioned: readonly Placement[];
}

/** Renders every app. One that is refused is left out. */
export async function renderApps(apps: readonly App[], problems: Problem[]): Promise<RenderedApp[]> {
  const outcomes = await Promise.allSettled(
    apps.map(async (app) => ({ ...app, ...(await app.source.render(app)) })),
  );
  return outcomes.flatMap((outcome, index) => {
    if (outcome.status === "fulfilled") return [outcome.value];
    if (!(outcome.reason instanceof Refusal)) throw outcome.reason;
    const clusters = apps.slice(index, index + 1).map(({ cluster }) => cluster.id);
    problems.push(...outcome.reason.problems.map((problem) => ({ ...problem, clusters })));
    return [];
  });
}
