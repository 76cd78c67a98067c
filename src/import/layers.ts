// Spreads every cluster's settings over the layers, each where it takes the fewest lines.
import { valueAt, withValue, type Json, type JsonMap, type Path } from "../base/json.js";
import { byIdentity, entry, groupBy } from "../base/memo.js";
import { mapOf } from "../kubernetes/fields.js";
import { labelDivisionsOf, rolesOf, type Division } from "./divisions.js";
import { variablesIn, withPlaceholders, wordsOf } from "./placeholders.js";
import type { ClusterSettings, Leaf } from "./settings.js";

/** A file, or a cluster's entry in one. */
interface Tier {
  readonly file: string;
  readonly prefix: Path;
  readonly members: readonly ClusterSettings[];
  readonly children: readonly Tier[];
}

/** The clusters that have one value in a division. */
interface Cohort {
  readonly division: Division;
  readonly value: string;
}

interface Write {
  readonly scope: Tier;
  readonly group?: Cohort;
  /** As JSON. */
  readonly value: string;
}

/** The clusters that run an app, and the lowest layer that reaches them all. */
interface Home {
  readonly scope: Tier;
  readonly among: readonly ClusterSettings[];
}

/** config/ as far as it is written. */
interface Draft {
  readonly files: Map<string, JsonMap>;
  readonly divisions: readonly Division[];
  /** Each group by its name, with the files that add to it. */
  readonly groups: Map<string, { readonly group: Cohort; readonly files: Set<string> }>;
  /** Those by which something selects clusters. */
  readonly used: Set<Division>;
}

const DEFAULTS = "config/defaults.yaml";

/** The content of each file of config/, by path. */
export function findLayers(members: readonly ClusterSettings[], git: JsonMap): Map<string, JsonMap> {
  const root = scopesOf(members);
  const roles = rolesOf(members);
  const draft: Draft = {
    files: new Map([[DEFAULTS, { git }]]),
    divisions: [roles, ...labelDivisionsOf(members)],
    groups: new Map(),
    used: new Set(),
  };
  const names = [...new Set(members.flatMap(({ apps }) => [...apps.keys()]))].sort();
  const homes = new Map(names.map((name) => [name, listApp(draft, root, name)]));
  const homeOf = ([section, name]: Path) =>
    (section === "apps" && homes.get(String(name))) || { scope: root, among: members };

  const words = byIdentity((member: ClusterSettings) => wordsOf(member.cluster, roles.valueOf(member)));
  const variables = new Map(members.map((member) => [member, new Set<string>()]));
  function placeLeaves(leavesOf: (member: ClusterSettings) => readonly Leaf[]): void {
    const all = members.flatMap((member) => leavesOf(member).map((leaf) => ({ member, ...leaf })));
    for (const same of groupBy(all, ({ path }) => JSON.stringify(path)).values()) {
      const { path = [], fallback } = same[0] ?? {};
      const values = withPlaceholders(path, new Map(same.map(({ member, value }) => [member, value])), words);
      for (const [member, value] of values)
        for (const name of variablesIn(value)) variables.get(member)?.add(name);
      place(draft, path, values, homeOf(path), fallback);
    }
  }
  placeLeaves(({ leaves }) => leaves);
  placeLeaves((member) =>
    [...(variables.get(member) ?? [])]
      .sort()
      .map((name) => ({ path: name.split("."), value: words(member).variable.get(name) ?? "" })),
  );

  declareGroups(draft);
  if (JSON.stringify([...draft.files.values()]).includes("${fleet.role}")) draft.used.add(roles);
  describeClusters(draft, root);
  return draft.files;
}

function set({ files }: Draft, file: string, path: Path, value: Json): void {
  files.set(file, mapOf(withValue(files.get(file), path, value)));
}

function whereOf(draft: Draft, { division, value }: Cohort): Json {
  draft.used.add(division);
  return withValue({}, division.path, value);
}

/** Writes one key, so that each cluster gets its value. `fallback` is what it comes to when no layer sets it. */
function place(
  draft: Draft,
  path: Path,
  values: ReadonlyMap<ClusterSettings, Json>,
  home: Home,
  fallback?: Json,
): void {
  const texts = new Map([...values].map(([member, value]) => [member, JSON.stringify(value)]));
  const inherited = fallback === undefined ? undefined : JSON.stringify(fallback);
  const writes = fewestWrites(home.scope, new Set(home.among), texts, () => inherited, draft.divisions);
  for (const { scope, group, value } of writes) {
    const name = group && group.division.groupName(group.value);
    if (group && name)
      entry(draft.groups, name, () => ({ group, files: new Set<string>() })).files.add(scope.file);
    const layer = [...scope.prefix, ...(name ? ["groups", name] : [])];
    set(draft, scope.file, [...layer, ...path], JSON.parse(value) as Json);
  }
}

/** An app is listed in the lowest layer that reaches all of its clusters, and `where` or `enabled` keeps it off the rest. */
function listApp(draft: Draft, root: Tier, name: string): Home {
  const among = root.members.filter(({ apps }) => apps.has(name));
  const scope = lowestScope(root, among);
  const narrowings = draft.divisions.flatMap((division) => {
    const [value, ...others] = new Set(among.map(division.valueOf));
    if (value === undefined || others.length > 0) return [];
    const reached = scope.members.filter((member) => division.valueOf(member) === value);
    return reached.length < scope.members.length ? [{ division, value, reached }] : [];
  });
  const [narrowest] = narrowings.sort((a, b) => a.reached.length - b.reached.length);
  if (narrowest) set(draft, scope.file, [...scope.prefix, "apps", name, "where"], whereOf(draft, narrowest));

  const reached = narrowest?.reached ?? scope.members;
  const enabled = new Map(reached.map((member) => [member, among.includes(member)]));
  place(draft, ["apps", name, "enabled"], enabled, { scope, among: reached }, true);
  return { scope, among };
}

/** A group's `where` stands in the one file that uses it, or else in the defaults. */
function declareGroups(draft: Draft): void {
  for (const [name, { group, files }] of draft.groups) {
    const [file = DEFAULTS] = files.size === 1 ? files : [];
    set(draft, file, ["groups", name, "where"], whereOf(draft, group));
  }
}

/** Gives each cluster its entry, with the role and labels by which something selects it. */
function describeClusters(draft: Draft, root: Tier): void {
  const regions = root.children.flatMap(({ children }) => children);
  for (const { file, prefix, members } of regions.flatMap(({ children }) => children)) {
    set(draft, file, prefix, mapOf(valueAt(draft.files.get(file), prefix)));
    for (const { path, valueOf } of draft.used) {
      const [value] = members.map(valueOf);
      if (value !== undefined) set(draft, file, [...prefix, ...path], value);
    }
  }
}

function scopesOf(all: readonly ClusterSettings[]): Tier {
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

/** Of layers that reach the same clusters, the highest. */
function lowestScope(scope: Tier, among: readonly ClusterSettings[]): Tier {
  const child = scope.children.find(({ members }) => among.every((member) => members.includes(member)));
  const lowest = child && lowestScope(child, among);
  return lowest && lowest.members.length < scope.members.length ? lowest : scope;
}

/** A group that holds nothing else costs its own lines too, so on a tie the files win. */
const costOf = (writes: readonly Write[]) => writes.reduce((sum, { group }) => sum + (group ? 1.01 : 1), 0);

/**
 * The cheapest way to give each member its value. A layer sets a key only if all that it reaches have the key:
 * in Helm's values a null would remove the chart's default too, and not only ours.
 */
function fewestWrites(
  scope: Tier,
  among: ReadonlySet<ClusterSettings>,
  values: ReadonlyMap<ClusterSettings, string>,
  inherited: Given,
  divisions: readonly Division[],
): Write[] {
  const members = scope.members.filter((member) => among.has(member));
  if (!members.some((member) => values.has(member) && values.get(member) !== inherited(member))) return [];
  const common = commonest(members, values);
  // What only one of an app's clusters has is that cluster's own.
  const isOwn = members.length === 1 && scope.members.length > 1 && among.size > 1;
  if (common.value !== undefined && common.isAll && !isOwn) return [{ scope, value: common.value }];

  const tops = common.value === undefined || isOwn ? [undefined] : [undefined, common.value];
  const plans = tops.flatMap((top) =>
    [undefined, ...divisions].flatMap((division) => {
      const afterTop: Given = (member) => top ?? inherited(member);
      const groups = division ? groupWrites(scope, division, members, values, afterTop) : undefined;
      if (groups?.size === 0) return [];
      const after: Given = (member) => groups?.get(division?.valueOf(member))?.value ?? afterTop(member);
      const below = scope.children.flatMap((child) => fewestWrites(child, among, values, after, divisions));
      return [[...(top === undefined ? [] : [{ scope, value: top }]), ...(groups?.values() ?? []), ...below]];
    }),
  );
  return plans.sort((a, b) => costOf(a) - costOf(b))[0] ?? [];
}

/** What a cluster gets from the layers so far, as JSON. */
type Given = (member: ClusterSettings) => string | undefined;

/** The value that most of some clusters have. There is none if one of them lacks the key. */
function commonest(members: readonly ClusterSettings[], values: ReadonlyMap<ClusterSettings, string>) {
  const alike = [...groupBy(members, (member) => values.get(member))];
  const [value, holders = []] = alike.sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  const allHaveKey = members.every((member) => values.has(member));
  return { value: allHaveKey ? value : undefined, isAll: holders.length === members.length };
}

/** A write for each group of a division that puts more than one cluster right. */
function groupWrites(
  scope: Tier,
  division: Division,
  members: readonly ClusterSettings[],
  values: ReadonlyMap<ClusterSettings, string>,
  given: Given,
): Map<string | undefined, Write> {
  const writes = new Map<string | undefined, Write>();
  for (const [name, some] of groupBy(members, division.valueOf)) {
    const { value } = commonest(some, values);
    if (name === undefined || value === undefined) continue;
    const helped = some.filter((member) => values.get(member) === value && given(member) !== value);
    if (helped.length > 1) writes.set(name, { scope, group: { division, value: name }, value });
  }
  return writes;
}
