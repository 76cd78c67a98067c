// The regions that a run needs in memory after all: to check them together, or to look into a change.
import { throwIfErrors } from "../base/errors.js";
import { entry } from "../base/memo.js";
import type { Problem } from "../base/problem.js";
import type { Project } from "../base/project.js";
import type { RegionFiles } from "../config/discover.js";
import type { Fetched } from "../config/lock.js";
import type { RulesVerdict } from "../rules/check-fleet.js";
import type { BuiltFleet } from "./check.js";
import type { CompileOptions } from "./resolve.js";
import { resultSlot, type Recorded } from "./stored-results.js";

export type Fleets = ReturnType<typeof openFleets>;

export function openFleets(project: Project, regions: readonly RegionFiles[], options: CompileOptions) {
  const built = new Map<string, Promise<BuiltFleet | undefined>>();
  const named = (ids: readonly string[]) => regions.filter(({ id }) => ids.includes(id));

  async function build(region: RegionFiles): Promise<BuiltFleet | undefined> {
    const { buildRegion } = await import("./region.js");
    const problems: Problem[] = [];
    const { fleet } = await buildRegion(project.fork(), region, options, problems);
    if (fleet === undefined) throwIfErrors(problems);
    return fleet;
  }

  async function load(ids: readonly string[]): Promise<BuiltFleet> {
    const { joinFleets } = await import("./check.js");
    const parts = await Promise.all(named(ids).map((region) => entry(built, region.id, () => build(region))));
    return joinFleets(
      project.fork(),
      parts.flatMap((part) => part ?? []),
    );
  }

  return {
    /** Keeps a region that was just compiled. */
    keep: (id: string, fleet: BuiltFleet) => void built.set(id, Promise.resolve(fleet)),
    load,
    /** `fetched` is what those regions have fetched. */
    async checkTogether(ids: readonly string[], fetched: Fetched): Promise<RulesVerdict> {
      const slot = resultSlot<Recorded & { verdict: RulesVerdict }>(project, named(ids), [
        "together",
        options.overlays,
        fetched,
      ]);
      const stored = slot.find();
      if (stored && (await slot.confirm(stored))) return stored.verdict;
      const fleet = await load(ids);
      const verdict = await (await import("./check.js")).checkRegions(fleet);
      const { reads, hasUnknownReads } = fleet.project;
      slot.put({ verdict, reads, hasUnknownReads });
      return verdict;
    },
  };
}
