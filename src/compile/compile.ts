import { setImmediate as nextTurn } from "node:timers/promises";
import { adaptToArgoCd } from "../argocd/adapt.js";
import { planDelivery } from "../argocd/plan.js";
import { cachedData } from "../base/cache.js";
import { problemsIn, throwIfErrors } from "../base/errors.js";
import type { Files } from "../base/files.js";
import type { Json } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { consolidate, hasErrors, type Problem } from "../base/problem.js";
import { openProject, Project } from "../base/project.js";
import { HOUR } from "../base/questions.js";
import type { Schema } from "../base/schema/schema.js";
import { validate } from "../base/schema/validate.js";
import { needsChart, resolveApps } from "../config/app.js";
import { resolveRegion } from "../config/cluster.js";
import { credentialFilter } from "../config/credentials.js";
import { loadConfig, type LoadOptions, type RegionConfig } from "../config/load.js";
import { openLock, type Lock } from "../config/lock.js";
import { placementsOf, roleWarnings } from "../config/placement.js";
import { wavesOf } from "../config/rollout.js";
import { chartLine, type App, type Placement, type ResolvedApp } from "../model/app.js";
import type { Fleet } from "../model/fleet.js";
import { named } from "../model/selection.js";
import { checkFleet } from "../rules/check-fleet.js";
import { projectRuleFiles } from "../sources/chart-folders.js";
import { openSources } from "../sources/open.js";
import { joinParts } from "../sources/parts.js";
import { applyPatches } from "../sources/patches.js";
import { unusedChartWarnings } from "../sources/unused-charts.js";
import { planCloud } from "../terraform/plan.js";
import { printFleet } from "./print.js";

const renderingOf = byIdentity(async (app: ResolvedApp) => app.source.render(app));

/** Renders every app. One that is refused is left out. */
export async function renderApps(
  apps: readonly ResolvedApp[],
  problems: Problem[],
  progress?: CompileOptions["progress"],
): Promise<App[]> {
  let done = 0;
  const outcomes = await Promise.allSettled(
    apps.map(async (app) => {
      const rendering = await renderingOf(app);
      progress?.(`Rendering: ${++done} of ${apps.length} apps`);
      return applyPatches({ ...app, ...rendering });
    }),
  );
  const rendered = outcomes.flatMap((outcome, index) => {
    if (outcome.status === "fulfilled") return [outcome.value];
    for (const app of apps.slice(index, index + 1)) {
      const clusters = [app.cluster.id];
      problems.push(
        ...problemsIn(outcome.reason, chartLine(app)).map((problem) => ({ ...problem, clusters })),
      );
    }
    return [];
  });
  return joinParts(rendered, apps, problems).map(adaptToArgoCd);
}

export interface CompileOptions extends LoadOptions {
  /** Fetches everything again, and takes it as it is now. */
  readonly updateLock?: boolean;
  /** Leaves out the apps for which this is false, charts and all. */
  readonly wanted?: (placement: Placement) => boolean;
  /** Hears of each stage as it starts. */
  readonly progress?: (stage: string) => void;
}

export interface Compilation {
  readonly fleet: Fleet;
  /** The content of dist/. */
  readonly files: Files;
  readonly warnings: readonly Problem[];
  readonly lock: Lock;
  /** What the same rules find in another version of some clusters. */
  readonly recheck: (part: Fleet) => readonly Problem[];
}

/** Output that the rules have not seen yet. `synth` writes it aside while they run. */
export interface UncheckedOutput extends Omit<Compilation, "warnings"> {
  /** Runs the rules. Returns the warnings, or throws an InputError. */
  readonly check: () => readonly Problem[];
}

/** Compiles a project in memory. Throws an InputError that holds every error found. */
export async function compile(project: Project | string, options: CompileOptions = {}): Promise<Compilation> {
  const { files, check, ...rest } = await compileUnchecked(project, options);
  const warnings = check();
  // Unchecked output prints a stack each time it is read, and a diff reads it often.
  return { ...rest, files: new Map(files), warnings };
}

type Resolved = Awaited<ReturnType<typeof resolveFleet>>;

export async function compileUnchecked(
  root: Project | string,
  options: CompileOptions,
): Promise<UncheckedOutput> {
  const problems: Problem[] = [];
  const resolved = await resolveFleet(root, options, problems, true);
  const { progress, only } = options;
  const { project, hideCredentials, lock } = resolved;
  const { clusters, apps, decommissioned } = await renderResolved(resolved, options, problems);
  const rendered = { project, clusters, apps, decommissioned };
  // The later stages look across apps, and would take one that was refused for one that is missing.
  throwIfErrors(problems);

  progress?.("Planning delivery and cloud resources");
  const fleet = {
    ...rendered,
    delivery: planDelivery(rendered, problems),
    stacks: planCloud(rendered, problems),
  };

  // A rule that cannot be loaded does not keep the others from running.
  const unloaded: Problem[] = [];
  const rules = await loadProjectRules(project, unloaded);
  const check = () => {
    progress?.("Checking");
    const found = consolidate([
      ...problems,
      ...unloaded,
      ...checkFleet(fleet, { partial: only !== undefined, rules }),
    ]);
    project.cache.trim();
    const all = found.map(hideCredentials);
    throwIfErrors(all);
    return all;
  };
  const recheck = (part: Fleet) =>
    consolidate(checkFleet(part, { partial: true, rules })).map(hideCredentials);

  try {
    throwIfErrors(problems);
    progress?.("Printing");
    return { fleet, files: printFleet(fleet, only), check, recheck, lock };
  } catch (thrown) {
    // One run reports every error, and a rule says best why an object cannot be printed.
    check();
    throw thrown;
  }
}

/** A project without rules of its own does not pay for the loader of TypeScript. */
export async function loadProjectRules(project: Project, problems: Problem[]) {
  if (projectRuleFiles(project).length === 0) return undefined;
  return (await import("../sources/rules.js")).importProjectRules(project, problems);
}

/** The stages up to every app's objects. */
export async function renderFleet(project: Project | string, options: CompileOptions, problems: Problem[]) {
  return renderResolved(await resolveFleet(project, options, problems, true), options, problems);
}

async function renderResolved(resolved: Resolved, options: CompileOptions, problems: Problem[]) {
  options.progress?.("Rendering");
  const found: Problem[] = [];
  const apps = await renderApps(resolved.apps, found, options.progress);
  // Such a render may depend on the date.
  if (apps.some(({ notes }) => notes?.some(({ rule }) => rule === "render-unstable")))
    resolved.project.ask(HOUR);
  problems.push(...consolidate(found).map(resolved.hideCredentials));
  return { ...resolved, apps };
}

/** The stages up to every cluster's settings and every app's values. With `startsRenders`, Helm is at work meanwhile. */
export async function resolveFleet(
  root: Project | string,
  options: CompileOptions,
  problems: Problem[],
  startsRenders = false,
) {
  const project = openProject(root);
  options.progress?.("Reading config");
  const regions = loadConfig(project, options, problems);
  for (const [environment, region, cluster] of options.only ?? []) {
    const config = regions.find((one) => one.environment === environment && one.region === region);
    if (config && cluster !== undefined)
      named(config.clusters, cluster, `cluster in ${environment}/${config.region}`);
  }

  options.progress?.("Resolving values");
  const check = validatorFor(regions, project);
  const clusters = regions.flatMap((region) => resolveRegion(region, problems, check));
  if (clusters.length === 0 && !hasErrors(problems)) {
    const remedy = "Add `clusters` to a file config/<environment>/<region>.yaml.";
    problems.push({
      severity: "warning",
      message: "the fleet has no clusters, so nothing is deployed",
      remedy,
    });
  }
  problems.push(...roleWarnings(clusters, options.only !== undefined));
  if (options.only === undefined && !hasErrors(problems)) wavesOf(clusters, problems);
  const placements = clusters.flatMap(placementsOf).filter(options.wanted ?? Boolean);
  const lock = openLock(project, options.updateLock);
  const sources = await openSources(project, placements.filter(needsChart), lock, problems);
  const decommissioned = placements.filter(({ selected, settings }) => selected && settings.decommission);
  const apps: ResolvedApp[] = [];
  for (const app of resolveApps(project, sources, problems)) {
    apps.push(app);
    if (!startsRenders || app.source.kind !== "helm") continue;
    // A failure is reported when the render is asked for again.
    renderingOf(app).catch(() => undefined);
    await nextTurn();
  }
  if (!options.only && !options.wanted && clusters.length > 0 && !hasErrors(problems))
    problems.push(...unusedChartWarnings(project, placements));
  const hideCredentials = credentialFilter(regions, apps);
  problems.push(...consolidate(problems.splice(0)).map(hideCredentials));
  return { project, clusters, decommissioned, apps, hideCredentials, lock };
}

const validateSettings = cachedData("settings", ({ schema, data }: { schema: Schema; data: Json }) =>
  validate(schema, data),
);

/** Compiling the settings' schema costs as much as looking up this many clusters. */
const MOST_LOOKED_UP = 100;

function validatorFor(regions: readonly RegionConfig[], { cache }: Project): typeof validate {
  const isSmall = regions.flatMap(({ clusters }) => clusters).length <= MOST_LOOKED_UP;
  return isSmall ? (schema, data) => validateSettings(cache, { schema, data }) : validate;
}
