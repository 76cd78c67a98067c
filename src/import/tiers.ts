// The layers of config/ as a tree, and the cheapest way to give each cluster a value through them.
import type { Path } from "../base/json.js";
import { groupBy } from "../base/memo.js";
import { isMajority, largestGroup } from "../base/votes.js";
import type { Division } from "./divisions.js";
import type { ClusterSettings } from "./settings.js";

/** A file, or a cluster's entry in one. */
export interface Tier {
  readonly file: string;
  readonly prefix: Path;
  readonly members: readonly ClusterSettings[];
  readonly children: readonly Tier[];
}

/** The clusters that have one value in a division. */
export interface Cohort {
  readonly division: Division;
  readonly value: string;
}

export interface Write {
  readonly tier: Tier;
  readonly group?: Cohort;
  /** As JSON. */
  readonly value: string;
}

export const DEFAULTS = "config/defaults.yaml";

export function tiersOf(all: readonly ClusterSettings[]): Tier {
  const below = (members: readonly ClusterSettings[], key: "environment" | "region") => [
    ...groupBy(members, ({ cluster }) => cluster[key]),
  ];
  const environments = below(all, "environment").map(([environment, inEnvironment]): Tier => {
    const regions = below(inEnvironment, "region").map(([region, members]): Tier => {
      const file = `config/${environment}/${region}.yaml`;
      const children = members.map((member) => ({
        file,
        prefix: ["clusters", member.cluster.name],
        members: [member],
        children: [],
      }));
      return { file, prefix: [], members, children };
    });
    return {
      file: `config/${environment}/defaults.yaml`,
      prefix: [],
      members: inEnvironment,
      children: regions,
    };
  });
  return { file: DEFAULTS, prefix: [], members: all, children: environments };
}

export function clusterTiers(tier: Tier): Tier[] {
  return tier.children.length === 0 && tier.prefix.length > 0 ? [tier] : tier.children.flatMap(clusterTiers);
}

/** The lowest tier that reaches all of some clusters. Of tiers that reach the same clusters, it is the highest. */
export function lowestTier(tier: Tier, among: readonly ClusterSettings[]): Tier {
  const child = tier.children.find(({ members }) => among.every((member) => members.includes(member)));
  const lowest = child && lowestTier(child, among);
  return lowest && lowest.members.length < tier.members.length ? lowest : tier;
}

/** The highest tiers that between them reach some clusters, and no others. */
export function tiersCovering(tier: Tier, among: readonly ClusterSettings[]): Tier[] {
  if (tier.members.every((member) => among.includes(member))) return [tier];
  return tier.children.flatMap((child) => tiersCovering(child, among));
}

/** One key, to be given its value on each cluster. */
export interface Task {
  /** The clusters on which the key has an effect. */
  readonly among: ReadonlySet<ClusterSettings>;
  /** As JSON. A cluster that is absent must not get the key. */
  readonly values: ReadonlyMap<ClusterSettings, string>;
  /** The clusters of which a majority must have a value, for a layer to hand it down. */
  readonly voters: (value: string) => ReadonlySet<ClusterSettings>;
  readonly divisions: readonly Division[];
  /** Set for a list to which each layer adds, so that none can override another. */
  readonly isAdditive?: boolean;
}

/** What a cluster gets from the layers so far, as JSON. */
export type Given = (member: ClusterSettings) => string | undefined;

/** A group that holds nothing else costs its own lines too, so on a tie the files win. */
const costOf = (writes: readonly Write[]) => writes.reduce((sum, { group }) => sum + (group ? 1.01 : 1), 0);

export function fewestWrites(tier: Tier, task: Task, inherited: Given): Write[] {
  const { among, values, divisions, isAdditive } = task;
  const members = tier.members.filter((member) => among.has(member));
  if (!members.some((member) => values.has(member) && values.get(member) !== inherited(member))) return [];
  // What only one of an app's clusters has is that cluster's own.
  const isOwn = members.length === 1 && tier.members.length > 1 && among.size > 1;
  const usual = isOwn ? undefined : usualValue(tier.members, task);
  if (usual !== undefined && members.every((member) => values.get(member) === usual))
    return [{ tier, value: usual }];

  const tops = usual === undefined || isAdditive ? [undefined] : [undefined, usual];
  const plans = tops.flatMap((top) =>
    [undefined, ...divisions].flatMap((division) => {
      const afterTop: Given = (member) => top ?? inherited(member);
      const groups = division ? groupWrites(tier, division, task, afterTop) : undefined;
      if (groups?.size === 0) return [];
      const after: Given = (member) => groups?.get(division?.valueOf(member))?.value ?? afterTop(member);
      const below = tier.children.flatMap((child) => fewestWrites(child, task, after));
      return [[...(top === undefined ? [] : [{ tier, value: top }]), ...(groups?.values() ?? []), ...below]];
    }),
  );
  return plans.sort((a, b) => costOf(a) - costOf(b))[0] ?? [];
}

/**
 * The value that a layer may hand down to some clusters, and so to a new one beside them: most of them have it.
 * There is none if one of them lacks the key, since in Helm's values a null would remove the chart's default too.
 */
function usualValue(
  reached: readonly ClusterSettings[],
  { among, values, voters }: Task,
): string | undefined {
  const members = reached.filter((member) => among.has(member));
  if (!members.every((member) => values.has(member))) return undefined;
  const holders = largestGroup(members, (member) => values.get(member));
  const value = holders[0] && values.get(holders[0]);
  if (value === undefined) return undefined;
  return isMajority(holders.length, reached.filter((member) => voters(value).has(member)).length)
    ? value
    : undefined;
}

/** A write for each group of a division that puts more than one cluster right. */
function groupWrites(
  tier: Tier,
  division: Division,
  task: Task,
  given: Given,
): Map<string | undefined, Write> {
  const writes = new Map<string | undefined, Write>();
  for (const [name, some] of groupBy(tier.members, division.valueOf)) {
    const value = usualValue(some, task);
    if (name === undefined || value === undefined) continue;
    const helped = some.filter((member) => task.values.get(member) === value && given(member) !== value);
    if (helped.length > 1) writes.set(name, { tier, group: { division, value: name }, value });
  }
  return writes;
}
