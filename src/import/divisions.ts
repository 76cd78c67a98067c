// The ways in which a fleet's clusters fall into groups: by role, and by their Secrets' labels.
import type { Path } from "../base/json.js";
import { groupBy } from "../base/memo.js";
import type { ClusterSettings } from "./settings.js";

type Trait = (member: ClusterSettings) => string | undefined;

export interface Division {
  /** Where a cluster's entry states its value, and a `where` tests it. */
  readonly path: Path;
  readonly valueOf: Trait;
  readonly groupName: (value: string) => string;
}

/** Each one multiplies the ways to place a value. */
const MOST_LABELS = 3;

/** Without a label for the role, clusters that share a name or run the same apps have one. */
export function rolesOf(members: readonly ClusterSettings[]): Division {
  const key = roleKeyOf(members);
  const guesses = [stemOf, roleByApps(members)].filter((trait) => divides(members, trait));
  const candidates = key === undefined ? guesses : [labelOf(key), ...guesses];
  const valueOf = candidates.find((trait) => hasOneRegional(members, trait)) ?? (() => undefined);
  return { path: ["role"], valueOf, groupName: (role) => role };
}

export function labelDivisionsOf(members: readonly ClusterSettings[]): Division[] {
  const roleKey = roleKeyOf(members);
  const keys = labelKeysOf(members).filter((key) => key !== roleKey && divides(members, labelOf(key)));
  return keys.slice(0, MOST_LABELS).map((key) => ({
    path: ["labels", key],
    valueOf: labelOf(key),
    groupName: (value) => `${key.replace(/.*\//, "")}-${value}`,
  }));
}

/** But for those that spell the cluster's id, and Argo CD's own. */
function labelKeysOf(members: readonly ClusterSettings[]): string[] {
  const keys = new Set(members.flatMap(({ cluster }) => Object.keys(cluster.labels ?? {})));
  return [...keys].filter(
    (key) => !/^(?:environment|region_deployment|cluster_name)$|argoproj\.io\//.test(key),
  );
}

function roleKeyOf(members: readonly ClusterSettings[]): string | undefined {
  return labelKeysOf(members).find((key) => /(?:^|[/_-])(?:role|type)$/.test(key));
}

function labelOf(key: string): Trait {
  return ({ cluster }) => cluster.labels?.[key] || undefined;
}

/** A cluster's name without its number. */
function stemOf({ cluster }: ClusterSettings): string {
  return cluster.name.replace(/-?\d+$/, "") || cluster.name;
}

/** Clusters that run the same apps are called by the name that they share, or by an app that only they run. */
function roleByApps(members: readonly ClusterSettings[]): Trait {
  const appsOf = ({ apps }: ClusterSettings) => [...apps.keys()].sort();
  const roles = new Map<ClusterSettings, string>();
  for (const alike of groupBy(members, (member) => appsOf(member).join()).values()) {
    const stems = [...new Set(alike.map(stemOf))];
    const others = members.filter((member) => !alike.includes(member));
    const ownApps = alike
      .slice(0, 1)
      .flatMap(appsOf)
      .filter((app) => !others.some(({ apps }) => apps.has(app)));
    const taken = new Set(roles.values());
    const names = [...(stems.length === 1 ? stems : []), ...ownApps, "standard"];
    const role = names.find((name) => !taken.has(name)) ?? `standard-${taken.size + 1}`;
    for (const member of alike) roles.set(member, role);
  }
  return (member) => roles.get(member);
}

/** Whether a trait joins some clusters, and not all. */
function divides(members: readonly ClusterSettings[], trait: Trait): boolean {
  const { size } = new Set(members.map(trait));
  return size > 1 && size < members.length;
}

/** The built-in charts allow one cluster called regional in a region. */
function hasOneRegional(members: readonly ClusterSettings[], trait: Trait): boolean {
  const regions = members
    .filter((member) => trait(member) === "regional")
    .map(({ cluster }) => `${cluster.environment}/${cluster.region}`);
  return new Set(regions).size === regions.length;
}
