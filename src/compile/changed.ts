// Compiles the regions whose inputs or files have changed, and takes every other as it stands in the output folder.
import { throwIfErrors } from "../base/errors.js";
import { consolidate, hasErrors, type Problem } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { discoverConfig, listRegions, selectRegions, type RegionFiles } from "../config/discover.js";
import { openLock, type Lock } from "../config/lock.js";
import { regionIdOf } from "../model/layout.js";
import { covers, refuseUnknownClusters } from "../model/selection.js";
import { openFleets, type Fleets } from "./fleets.js";
import { link } from "./link.js";
import { gatherOutput, type NewOutput } from "./output.js";
import type { CompileOptions } from "./resolve.js";
import type { RegionResult, RegionSummary } from "./result.js";
import { resultSlot } from "./stored-results.js";
import { startSurvey, type Survey } from "./survey.js";
import type { TaskOptions, TaskResult } from "./task.js";
import { runInWorkers, workersFor } from "./workers.js";

export interface ChangeOptions extends TaskOptions, CompileOptions {
  /** Hears of each region's result, and whether it was compiled in this run. */
  readonly onRegion?: (result: RegionResult, isCompiled: boolean) => void;
}

/** The output of the selected part of a fleet. */
export interface Compiled extends NewOutput {
  readonly present: Survey;
  /** The ids of the selected clusters. */
  readonly clusters: readonly string[];
  /** The ids of all the clusters of their regions. */
  readonly siblings: readonly string[];
  readonly summaries: readonly RegionSummary[];
  readonly warnings: readonly Problem[];
  readonly lock: Lock;
  /** Gives some regions in memory, by their ids. */
  readonly load: Fleets["load"];
}

/** Throws an InputError that holds every error found. `only` limits the output, and not what it is checked against. */
export async function compileChanged(project: Project, options: ChangeOptions): Promise<Compiled> {
  const { only } = options;
  const problems: Problem[] = [];
  const survey = startSurvey(options.output);
  const config = discoverConfig(project, problems);
  const regions = listRegions(config);
  const selected = new Set(selectRegions(config, only).map(({ id }) => id));
  if (regions.length === 0 || config.environments.some((one) => one.regions.length === 0))
    problems.push(...(await import("../config/load.js")).problemsOfUnreachedFiles(project, config));

  const lock = openLock(project, options.updateLock);
  const fleets = openFleets(project, regions, options);
  const done = await resultsOfRegions(project, regions, { options, selected, lock, fleets, survey });
  const results = done.map(({ result }) => result);
  for (const { id, clusters } of results) if (clusters) refuseUnknownClusters(only, id, clusters);

  const summariesOf = (ids: Iterable<string>) => {
    const wanted = new Set(ids);
    return results.flatMap(({ id, summary }) => (summary && wanted.has(id) ? [summary] : []));
  };
  const linked = await link(project, results, {
    checkTogether: (ids) =>
      fleets.checkTogether(
        ids,
        summariesOf(ids).flatMap(({ fetched }) => fetched),
      ),
    isWhole: problems.length === 0,
    selected,
  });
  const warnings = consolidate([...problems, ...linked]);
  project.cache.trim();
  throwIfErrors(warnings);

  const summaries = summariesOf(selected);
  for (const { fetched } of summaries) lock.adopt(fetched);
  const clusters = results.flatMap(({ id, clusters: names = [] }) => names.map((name) => `${id}/${name}`));
  return {
    ...gatherOutput(
      done.filter(({ result }) => selected.has(result.id)),
      options,
    ),
    clusters: clusters.filter((id) => covers(only, id.split("/"))),
    siblings: clusters.filter((id) => selected.has(regionIdOf(id))),
    present: await survey(),
    summaries,
    warnings,
    lock,
    load: fleets.load,
  };
}

interface Reuse {
  readonly options: ChangeOptions;
  readonly selected: ReadonlySet<string>;
  readonly lock: Lock;
  readonly fleets: Fleets;
  readonly survey: () => Promise<Survey>;
}

/** In the order of `regions`. */
async function resultsOfRegions(
  project: Project,
  regions: readonly RegionFiles[],
  reuse: Reuse,
): Promise<TaskResult[]> {
  const { options, selected, lock, survey } = reuse;
  const slots = new Map(
    regions.map((one) => [one.id, resultSlot<RegionResult>(project, [one], options.overlays)]),
  );
  const done = new Map<string, TaskResult>();
  function onCompiled(outcome: TaskResult): void {
    const { result } = outcome;
    done.set(result.id, outcome);
    // A refusal may be the network's, so it is not kept.
    if (!hasErrors(result.problems)) slots.get(result.id)?.put(result);
    options.onRegion?.(result, true);
  }

  const earlier = new Map(
    options.updateLock ? [] : [...slots].map(([id, slot]) => [id, slot.find()] as const),
  );
  async function confirmed({ id }: RegionFiles): Promise<RegionResult[]> {
    const result = earlier.get(id);
    if (result === undefined || !lock.holds(result.summary?.fetched ?? [])) return [];
    return (await slots.get(id)?.confirm(result)) ? [result] : [];
  }

  // Other programs answer while this one works.
  const edited = regions.filter(({ id }) => earlier.get(id) === undefined);
  const [unchanged, present] = await Promise.all([
    Promise.all(regions.map(confirmed)),
    compileRegions(project, edited, reuse, onCompiled).then(survey),
  ]);
  for (const result of unchanged.flat()) {
    const hasItsFiles = result.files.every(([path, blob]) => present.get(path) === blob);
    if (selected.has(result.id) && !hasItsFiles) continue;
    done.set(result.id, { result, differing: [] });
    options.onRegion?.(result, false);
  }
  await compileRegions(
    project,
    regions.filter(({ id }) => !done.has(id)),
    reuse,
    onCompiled,
  );
  return regions.flatMap(({ id }) => done.get(id) ?? []);
}

/** Past this many, compiled regions do not stay in memory. */
const MOST_KEPT = 4;

async function compileRegions(
  project: Project,
  regions: readonly RegionFiles[],
  { options, fleets }: Reuse,
  onCompiled: (outcome: TaskResult) => void,
): Promise<void> {
  if (regions.length === 0) return;
  const { progress, only, overlays, updateLock, output, staging, allowCrlf } = options;
  const shared: TaskOptions = { only, overlays, updateLock, output, staging, allowCrlf };
  let finished = 0;
  const onResult = (outcome: TaskResult) => {
    progress?.(`Compiling: ${++finished} of ${regions.length} regions`);
    onCompiled(outcome);
  };
  const workers = workersFor(project, regions);
  if (workers > 1) {
    await runInWorkers(project, regions, workers, shared, onResult);
    return;
  }

  const { runTasks } = await import("./task.js");
  const own = { ...shared, progress: regions.length === 1 ? progress : undefined };
  await runTasks(project, regions, own, (outcome, fleet) => {
    if (fleet && regions.length <= MOST_KEPT) fleets.keep(outcome.result.id, fleet);
    onResult(outcome);
  });
}
