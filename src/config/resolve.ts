import { error, type Problem } from "../problems/problem.js";
import type { Source } from "../sources/source.js";
import { resolveApp, type App } from "./app.js";
import type { Placement } from "./placement.js";
import { valueLayersOf } from "./value-layers.js";

/** Whether an app's chart is needed: to deploy it, or to check the keys of one that `where` keeps away. */
export function needsChart({ selected, settings }: Placement): boolean {
  if (settings.decommission || settings.enabled === false) return false;
  return selected || typeof settings.chart !== "object";
}

export function resolveApps(sources: ReadonlyMap<Placement, Source>, problems: Problem[]): App[] {
  return [...sources].flatMap(([placement, source]) => {
    if (!placement.selected) {
      valueLayersOf(placement, source, problems);
      return [];
    }
    // Plain manifests have no Helm form and take no values, so they lose nothing by this.
    if (source.kind === "manifests")
      return resolveApp({ ...placement, delivery: "rendered" }, source, problems) ?? [];
    if (placement.delivery === "helm" && source.kind === "concrete")
      problems.push(hasNoHelmChart(placement, source));
    return resolveApp(placement, source, problems) ?? [];
  });
}

function hasNoHelmChart({ at, name, cluster }: Placement, source: Source): Problem {
  const message = `${name} has helm delivery, but the chart ${source.name} is concrete and so has no Helm chart`;
  return { ...error(at, message, `Set apps.${name}.argocd.delivery: rendered.`), clusters: [cluster.id] };
}
