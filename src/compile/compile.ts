// A whole compile in memory, for a command that looks at the fleet itself. `changed.ts` is for those that need its output.
import { throwIfErrors } from "../base/errors.js";
import type { Files } from "../base/files.js";
import { consolidate, type Problem } from "../base/problem.js";
import { openProject, type Project } from "../base/project.js";
import { discoverConfig, selectRegions } from "../config/discover.js";
import { problemsOfUnreachedFiles } from "../config/load.js";
import { openLock, type Lock } from "../config/lock.js";
import { MARKER } from "../model/layout.js";
import { refuseUnknownClusters } from "../model/selection.js";
import { checkRegions, joinFleets, type BuiltFleet } from "./check.js";
import { link } from "./link.js";
import { printFleet } from "./print.js";
import { compileRegion, planFleet } from "./region.js";
import { renderFleet } from "./render.js";
import type { CompileOptions } from "./resolve.js";

export interface Compilation {
  readonly fleet: BuiltFleet;
  /** The content of dist/. */
  readonly files: Files;
  readonly warnings: readonly Problem[];
  readonly lock: Lock;
}

/** Reuses no region, and with `only` reads no other. Throws an InputError that holds every error found. */
export async function compile(root: Project | string, options: CompileOptions = {}): Promise<Compilation> {
  const { only, updateLock } = options;
  const project = openProject(root);
  const problems: Problem[] = [];
  const config = discoverConfig(project, problems);
  problems.push(...problemsOfUnreachedFiles(project, config));
  const regions = await Promise.all(
    selectRegions(config, only).map((one) => compileRegion(project, one, options)),
  );
  const results = regions.map(({ result }) => result);
  for (const { id, clusters } of results) if (clusters) refuseUnknownClusters(only, id, clusters);

  const fleetOf = (ids: readonly string[]) =>
    joinFleets(
      project,
      regions.flatMap(({ result, fleet }) => (fleet && ids.includes(result.id) ? [fleet] : [])),
    );
  const all = results.map(({ id }) => id);
  const linked = await link(project, results, {
    checkTogether: (ids) => checkRegions(fleetOf(ids)),
    isWhole: only === undefined && problems.length === 0,
    selected: new Set(all),
  });
  const warnings = consolidate([...problems, ...linked]);
  project.cache.trim();
  throwIfErrors(warnings);

  const lock = openLock(project, updateLock);
  for (const { summary } of results) lock.adopt(summary?.fetched ?? []);
  const fleet = fleetOf(all);
  const files = only ? [...printFleet(fleet, only)] : regions.flatMap((region) => [...(region.files ?? [])]);
  return { fleet, warnings, lock, files: new Map([[MARKER.path, MARKER.content], ...files]) };
}

/** The same fleet, which no rule has seen. */
export async function buildFleet(project: Project, options: CompileOptions): Promise<BuiltFleet> {
  const problems: Problem[] = [];
  const rendered = await renderFleet(project, options, problems);
  throwIfErrors(problems);
  const fleet = planFleet(rendered, problems);
  throwIfErrors(problems);
  return fleet;
}
