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

/** Each label multiplies the ways to place a value. */
const MOST_LABELS = 3;

/** Without a label for the role, clusters that share a name or run much the same apps have one. */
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

/** The keys of the Secrets' labels, but for those that spell the cluster's id, and Argo CD's own. */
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

/** Two clusters are alike if both run at least this share of the apps that either does. */
const ALIKE = 0.6;

/** Each cluster joins the first set to all of whose clusters it is alike. */
function alikeClusters(members: readonly ClusterSettings[]): ClusterSettings[][] {
  const areAlike = ({ apps: a }: ClusterSettings, { apps: b }: ClusterSettings) => {
    const both = [...a].filter((app) => b.has(app)).length;
    return both >= ALIKE * (a.size + b.size - both);
  };
  const sets: ClusterSettings[][] = [];
  for (const member of members) {
    const set = sets.find((others) => others.every((other) => areAlike(member, other)));
    if (set) set.push(member);
    else sets.push([member]);
  }
  const exactly = groupBy(members, ({ apps }) => [...apps].sort().join());
  return sets.length > 1 ? sets : [...exactly.values()];
}

/** Clusters that are alike are called by the name that they share, or by an app that only they run. */
function roleByApps(members: readonly ClusterSettings[]): Trait {
  const roles = new Map<ClusterSettings, string>();
  for (const alike of alikeClusters(members)) {
    const others = members.filter((member) => !alike.includes(member));
    const shared = [stemOf, ({ cluster }: ClusterSettings) => cluster.name.replace(/-.*/, "")].flatMap(
      (trait) => {
        const [name, second] = new Set(alike.map(trait));
        return name !== undefined && second === undefined ? [name] : [];
      },
    );
    const ownApps = [...(alike[0]?.apps ?? [])]
      .filter((app) => alike.every(({ apps }) => apps.has(app)) && !others.some(({ apps }) => apps.has(app)))
      .sort();
    const taken = new Set(roles.values());
    const names = [...shared, ...ownApps, "standard"];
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
