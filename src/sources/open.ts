import { positionOf } from "../config/layer.js";
import type { Placement } from "../config/placement.js";
import { entry } from "../data/memo.js";
import type { Problem } from "../problems/problem.js";
import { Refusal } from "../problems/refusal.js";
import type { Source } from "./source.js";
import { openTypeScriptChart } from "./typescript.js";

/** Opens each distinct chart once. A placement whose chart is refused is left out. */
export async function openSources(
  project: string,
  placements: readonly Placement[],
  problems: Problem[],
): Promise<Map<Placement, Source>> {
  const opened = new Map<string, Promise<Source>>();
  const sources = new Map<Placement, Source>();
  for (const placement of placements) {
    const { cluster, name, settings } = placement;
    const chart = settings.chart ?? name;
    if (typeof chart !== "string") continue;
    try {
      const at = () => positionOf(cluster.layers, ["apps", name, "chart"]) ?? placement.at;
      sources.set(
        placement,
        await entry(opened, JSON.stringify(chart), () => openTypeScriptChart(project, chart, at())),
      );
    } catch (thrown) {
      if (!(thrown instanceof Refusal)) throw thrown;
      problems.push(...thrown.problems);
    }
  }
  return sources;
}
