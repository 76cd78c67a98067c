// The stages up to every cluster's settings and every app's values.
import { setImmediate as nextTurn } from "node:timers/promises";
import { cachedData } from "../base/cache.js";
import type { Json } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { consolidate, type Problem } from "../base/problem.js";
import { openProject, type Project } from "../base/project.js";
import type { Schema } from "../base/schema/schema.js";
import { validate } from "../base/schema/validate.js";
import { needsChart, resolveApps } from "../config/app.js";
import { resolveRegion } from "../config/cluster.js";
import { credentialFilter } from "../config/credentials.js";
import { loadConfig, type LoadOptions, type RegionConfig } from "../config/load.js";
import { openLock } from "../config/lock.js";
import { placementsOf } from "../config/placement.js";
import type { Placement, ResolvedApp } from "../model/app.js";
import { refuseUnknownClusters } from "../model/selection.js";
import { openSources } from "../sources/open.js";
import { asksAboutCluster } from "./served-apis.js";

export interface CompileOptions extends LoadOptions {
  /** Fetches everything again, and takes it as it is now. */
  readonly updateLock?: boolean;
  /** Hears of each stage as it starts. */
  readonly progress?: (stage: string) => void;
}

export interface ResolveOptions extends CompileOptions {
  /** Leaves out the apps for which this is false, charts and all. */
  readonly wanted?: (placement: Placement) => boolean;
  /** Sets Helm to work on each app as soon as it has its values. */
  readonly startsRenders?: boolean;
}

export type Resolved = Awaited<ReturnType<typeof resolveRegions>>;

/** For a command that looks at the fleet, and compiles no output. */
export async function resolveFleet(root: Project | string, options: ResolveOptions, problems: Problem[]) {
  const project = openProject(root);
  options.progress?.("Reading config");
  const regions = loadConfig(project, options, problems);
  for (const { environment, region, clusters } of regions) {
    const names = clusters.map(({ name }) => name);
    refuseUnknownClusters(options.only, `${environment}/${region}`, names);
  }
  return resolveRegions(project, regions, options, problems);
}

export const renderOnce = byIdentity(async (app: ResolvedApp) => app.source.render(app));

export async function resolveRegions(
  project: Project,
  regions: readonly RegionConfig[],
  options: ResolveOptions,
  problems: Problem[],
) {
  options.progress?.("Resolving values");
  const check = validatorFor(regions, project);
  const clusters = regions.flatMap((region) => resolveRegion(region, problems, check));
  const placements = clusters.flatMap(placementsOf).filter(options.wanted ?? Boolean);
  const decommissioned = placements.filter(({ selected, settings }) => selected && settings.decommission);

  const lock = openLock(project, options.updateLock);
  const sources = await openSources(project, placements.filter(needsChart), lock, problems);
  const apps: ResolvedApp[] = [];
  for (const app of resolveApps(project, sources, problems)) {
    apps.push(app);
    if (!options.startsRenders || app.source.kind !== "helm" || asksAboutCluster(app)) continue;
    // A failure is reported when the render is asked for again.
    renderOnce(app).catch(() => undefined);
    await nextTurn();
  }

  const hideCredentials = credentialFilter(regions, apps);
  problems.push(...consolidate(problems.splice(0)).map(hideCredentials));
  return { project, clusters, placements, decommissioned, apps, hideCredentials, lock };
}

const validateSettings = cachedData("settings", ({ schema, data }: { schema: Schema; data: Json }) =>
  validate(schema, data),
);

/** Compiling the settings' schema is slow, but past this many clusters in a region, storing each verdict is slower. */
const MOST_LOOKED_UP = 20;

function validatorFor(regions: readonly RegionConfig[], { cache }: Project): typeof validate {
  const isSmall = regions.flatMap(({ clusters }) => clusters).length <= MOST_LOOKED_UP;
  return isSmall ? (schema, data) => validateSettings(cache, { schema, data }) : validate;
}
