import type { JsonMap } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import type { Problem } from "../base/problem.js";
import { schemasWith, SHIPPED_SCHEMAS } from "../kubernetes/schemas.js";
import { isThirdParty } from "../model/app.js";
import type { Cluster } from "../model/cluster.js";
import { appsByCluster, type Fleet } from "../model/fleet.js";
import { FLEET_KEYS, type Links } from "../model/links.js";
import type { RuleDefinition } from "../model/rule.js";
import type { Usage } from "../model/usage.js";
import { declaredRuleIds } from "../sources/chart-folders.js";
import { auditSuppressions, unknownRuleIds } from "./audit.js";
import { runChartRules, runProjectRules } from "./declared.js";
import { checkCluster, severityOf } from "./engine.js";
import { appOrigin, deliveryOrigin, hostedEntries, suppressionsIn } from "./fleet-origins.js";
import { namedCrds, namedProjects, policyOf } from "./fleet-policy.js";
import { FLEET_RULES, MANIFEST_RULES } from "./index.gen.js";
import { indexObjects, type InputObject } from "./objects.js";
import { isFleetRule } from "./rule.js";
import { SuppressionLog } from "./suppressions.js";

/** What the rules say of some regions. */
export interface RulesVerdict {
  readonly problems: readonly Problem[];
  readonly suppressions: Usage;
  /** The keys of what the charts' and the project's rules asked of the whole fleet. */
  readonly asked: readonly string[];
}

/** Runs every rule. `rules` are the project's own, by id. */
export function checkFleet(
  fleet: Fleet,
  rules: ReadonlyMap<string, RuleDefinition> = new Map(),
): RulesVerdict {
  const problems: Problem[] = [];
  const suppressionLog = new SuppressionLog();
  const declaredIds = declaredRuleIds(fleet.project);
  const crdsFor = namedCrds(fleet.project, problems);
  const projectsFor = namedProjects(fleet.project, problems);
  for (const cluster of fleet.clusters) projectsFor(cluster);
  const schemasOf = byIdentity((crds: readonly JsonMap[]) => schemasWith(crds, SHIPPED_SCHEMAS));
  const schemasFor = (cluster: Cluster) => schemasOf(crdsFor(cluster));
  // A typed chart's few objects are checked in less time than it takes to look them up.
  const { cache } = fleet.project;
  const memoryFor = (cluster: Cluster, crds: readonly JsonMap[]) =>
    appsOn.get(cluster)?.some(({ source }) => isThirdParty(source))
      ? { cache, crds: [...crdsFor(cluster), ...crds] }
      : undefined;
  const appsOn = appsByCluster(fleet);

  for (const cluster of fleet.clusters) {
    const apps = appsOn.get(cluster) ?? [];
    const policy = policyOf(cluster);
    const unshipped = apps.flatMap((app) => app.crds.map(({ definition }) => definition));
    const schemas = schemasWith(unshipped, schemasFor(cluster));
    const check = (entries: readonly InputObject[]) => {
      for (const finding of checkCluster(
        indexObjects(entries, policy, schemas, memoryFor(cluster, unshipped)),
        suppressionLog,
      )) {
        problems.push({ ...finding, clusters: [cluster.id] });
      }
    };

    const entries: InputObject[] = [];
    for (const app of apps) {
      const origin = appOrigin(app);
      suppressionLog.declare(origin.suppressions ?? [], policy);
      for (const object of app.objects) entries.push({ object, origin });
      // A bundle goes to a hosted cluster, which has an API server of its own.
      if (app.bootstrap.size > 0) check(hostedEntries(app, origin));
    }
    check(entries);
    problems.push(...unknownRuleIds(cluster, declaredIds));
  }

  for (const { object, clusters } of fleet.delivery.objects) {
    const [first] = clusters;
    const policy = {
      ...policyOf(first),
      ownSources: clusters.flatMap((cluster) => policyOf(cluster).ownSources ?? []),
    };
    const entries = [{ object, origin: deliveryOrigin(first) }];
    for (const finding of checkCluster(
      indexObjects(entries, policy, schemasFor(first), memoryFor(first, [])),
      suppressionLog,
    )) {
      problems.push({ ...finding, clusters: clusters.map(({ id }) => id) });
    }
  }

  const setting = { fleet, suppressionLog, asked: new Set<string>() };
  return {
    problems: [
      ...problems,
      ...runFleetRules(fleet, suppressionLog),
      ...runChartRules(setting),
      ...runProjectRules(setting, rules),
    ],
    suppressions: auditSuppressions(suppressionLog, declaredIds, () => true),
    asked: [...setting.asked],
  };
}

const RULES_OVER_FLEETS = [...FLEET_RULES, ...MANIFEST_RULES].filter(isFleetRule);

/** What may tie a region to others in the eyes of the rules, given its own verdict. */
export function linksOfRules(region: Fleet, { asked }: RulesVerdict): Links {
  const types = region.stacks.flatMap(({ resources }) => [...resources.values()].map(({ type }) => type));
  const toDeclaredRules = [
    FLEET_KEYS.apps,
    ...region.clusters.map(({ id }) => FLEET_KEYS.appsOn(id)),
    ...[...new Set(types)].map(FLEET_KEYS.resources),
  ];
  const parts: Partial<Links>[] = [
    { offers: toDeclaredRules, asks: asked },
    ...RULES_OVER_FLEETS.map((rule) => rule.links?.(region) ?? {}),
  ];
  const all = (kind: keyof Links) => [...new Set(parts.flatMap((part) => part[kind] ?? []))];
  return { claims: all("claims"), offers: all("offers"), asks: all("asks") };
}

function* runFleetRules(fleet: Fleet, suppressionLog: SuppressionLog): Generator<Problem> {
  const clusters = new Map(fleet.clusters.map((cluster) => [cluster.id, cluster]));
  for (const rule of RULES_OVER_FLEETS) {
    for (const finding of rule.checkFleet(fleet)) {
      const { message, remedy = rule.remedy, at, app } = finding;
      const cluster = clusters.get(finding.cluster);
      if (cluster && app !== undefined && suppressionLog.excuses(suppressionsIn(cluster, app), rule.id))
        continue;
      const severity = severityOf(rule, finding, cluster ? policyOf(cluster) : {});
      if (severity) yield { rule: rule.id, severity, message, remedy, at, app, clusters: [finding.cluster] };
    }
  }
}
