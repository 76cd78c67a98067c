import { describeSelector } from "../argocd/selector.js";
import { acceptancesOf } from "../config/accept.js";
import { groupUsage } from "../config/groups.js";
import type { RegionConfig } from "../config/load.js";
import { roleMentions } from "../config/roles.js";
import { writtenWaves } from "../config/rollout.js";
import { helmLocationOf } from "../model/app.js";
import type { Fleet } from "../model/fleet.js";
import { paths } from "../model/layout.js";
import { shortLinks } from "../model/links.js";
import { linksOfRules, type RulesVerdict } from "../rules/check-fleet.js";
import { usedCharts } from "../sources/unused-charts.js";
import { placeOfState } from "../terraform/settings.js";
import type { Resolved } from "./resolve.js";
import type { RegionSummary } from "./result.js";

export function summarize(
  config: RegionConfig,
  region: Fleet & Resolved,
  verdict: RulesVerdict,
): RegionSummary {
  const { project, clusters, stacks, placements, lock } = region;
  const links = linksOfRules(region, verdict);
  const states = stacks.flatMap((stack) => placeOfState(stack) ?? []);
  return {
    verdict,
    links: shortLinks({ ...links, claims: [...links.claims, ...states] }),
    selectorsOnHub: clusters.map(describeSelector).filter(({ hub }) => hub !== undefined),
    groups: groupUsage(config.groups ?? [], new Set(config.clusters.flatMap(({ layers }) => layers))),
    roles: roleMentions(clusters),
    waves: writtenWaves(clusters[0]),
    charts: usedCharts(placements, project.reads),
    fetched: lock.fetched(),
    isUncommitted: clusters.every(({ settings }) => settings.output?.uncommitted !== undefined),
    accepted: acceptancesOf(clusters),
    helmInputs: helmInputs(region),
  };
}

function helmInputs({ apps }: Fleet): string[] {
  const byHelm = apps.filter(({ delivery }) => delivery === "helm");
  const charts = byHelm
    .map(({ source }) => helmLocationOf(source))
    .flatMap((one) => ("path" in one ? one.path : []));
  return [...byHelm.map(paths.values), ...new Set(charts)];
}
