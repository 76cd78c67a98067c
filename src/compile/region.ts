// One region, from its config to its files. Its accounts, stacks and ApplicationSet join its clusters, so it is the
// smallest part of a fleet that compiles by itself.
import { planDelivery } from "../argocd/plan.js";
import { problemsIn } from "../base/errors.js";
import type { Files } from "../base/files.js";
import { hasErrors, type Problem } from "../base/problem.js";
import type { Project } from "../base/project.js";
import type { RegionFiles } from "../config/discover.js";
import { loadRegion } from "../config/load.js";
import { recallFacts } from "../kubernetes/object-facts.js";
import { isThirdParty } from "../model/app.js";
import { planCloud } from "../terraform/plan.js";
import { checkRegions, type BuiltFleet } from "./check.js";
import { printFleet } from "./print.js";
import { renderResolved } from "./render.js";
import { resolveRegions, type CompileOptions } from "./resolve.js";
import type { RegionResult } from "./result.js";
import { summarize } from "./summary.js";

export interface CompiledRegion {
  /** All but the ids of the files. */
  readonly result: Omit<RegionResult, "files">;
  readonly fleet?: BuiltFleet;
  readonly files?: Files;
}

/** The stages before the rules. There is no fleet if the config or a chart was refused. */
export async function buildRegion(
  project: Project,
  region: RegionFiles,
  options: CompileOptions,
  problems: Problem[],
) {
  const config = loadRegion(project, region, options.overlays, problems);
  const resolved = await resolveRegions(
    project,
    config ? [config] : [],
    { ...options, startsRenders: true },
    problems,
  );
  const rendered = await renderResolved(resolved, options, problems);
  // The later stages look across apps, and would take one that was refused for one that is missing.
  if (hasErrors(problems)) return { config };
  // A typed chart's few objects are checked in less time than it takes to look them up.
  const theirs = rendered.apps.filter(({ source }) => isThirdParty(source)).map(({ objects }) => objects);
  const storeFacts = recallFacts(project.cache, theirs);
  return { config, fleet: planFleet(rendered, problems), storeFacts };
}

/** Adds the Argo CD objects and the stacks. */
export function planFleet(rendered: Awaited<ReturnType<typeof renderResolved>>, problems: Problem[]) {
  const found: Problem[] = [];
  const fleet = { ...rendered, delivery: planDelivery(rendered, found), stacks: planCloud(rendered, found) };
  for (const problem of found) problems.push(fleet.hideCredentials(problem));
  return fleet;
}

/** Problems are in the result, and are not thrown. What the region reads goes into a record of its own. */
export async function compileRegion(
  origin: Project,
  region: RegionFiles,
  options: CompileOptions,
): Promise<CompiledRegion> {
  const project = origin.fork();
  const problems: Problem[] = [];
  const done: { clusters?: string[]; summary?: RegionResult["summary"]; fleet?: BuiltFleet; files?: Files } =
    {};
  try {
    const { config, fleet, storeFacts } = await buildRegion(project, region, options, problems);
    done.clusters = config?.clusters.map(({ name }) => name);
    if (config && fleet) {
      options.progress?.("Checking");
      done.summary = summarize(config, fleet, await checkRegions(fleet));
      done.fleet = fleet;
      options.progress?.("Printing");
      // A rule that looks at other regions may change its verdict, so an error of the rules does not stop this.
      if (!hasErrors(problems)) done.files = printFleet(fleet);
      storeFacts();
    }
  } catch (thrown) {
    // A rule says best why an object cannot be printed.
    const ruled = done.summary?.verdict.problems ?? [];
    problems.push(...(hasErrors(ruled) ? ruled : problemsIn(thrown, undefined)));
  }
  const { clusters, summary, fleet, files } = done;
  const { reads, hasUnknownReads } = project;
  return { result: { id: region.id, reads, hasUnknownReads, problems, clusters, summary }, fleet, files };
}
