// Spreads every cluster's settings over the layers, each where it takes the fewest lines and surprises no new cluster.
import { valueAt, withValue, type Json, type JsonMap, type Path } from "../base/json.js";
import { byIdentity, entry, groupBy } from "../base/memo.js";
import { isMajority } from "../base/votes.js";
import { mapOf } from "../kubernetes/fields.js";
import { labelDivisionsOf, rolesOf, type Division } from "./divisions.js";
import { isInValues, type Leaf } from "./leaves.js";
import { splitList } from "./lists.js";
import { placeholdersIn, withPlaceholders, wordsOf, type Words } from "./placeholders.js";
import { withPresets } from "./presets.js";
import type { ClusterSettings } from "./settings.js";
import {
  clusterTiers,
  DEFAULTS,
  fewestWrites,
  lowestTier,
  tiersCovering,
  tiersOf,
  type Cohort,
  type Task,
  type Tier,
  type Write,
} from "./tiers.js";
import { withVariables } from "./variables.js";

/** Where an app's keys may go: a tier, and those below it. */
interface Home {
  readonly tier: Tier;
  /** The clusters that run the app. */
  readonly among: readonly ClusterSettings[];
  /** The clusters that its `where` takes in. */
  readonly reached: readonly ClusterSettings[];
}

/** config/ as far as it is written. */
interface Draft {
  readonly files: Map<string, JsonMap>;
  readonly divisions: readonly Division[];
  readonly words: (member: ClusterSettings) => Words;
  /** Each group by its name, with the files that add to it. */
  readonly groups: Map<string, { readonly group: Cohort; readonly files: Set<string> }>;
  /** The divisions by which something selects clusters. */
  readonly used: Set<Division>;
}

/** The content of each file of a new config/, by path. */
export function findLayers(settings: readonly ClusterSettings[], git: JsonMap): Map<string, JsonMap> {
  const members = withVariables(withPresets(settings));
  const root = tiersOf(members);
  const roles = rolesOf(members);
  const words = byIdentity((member: ClusterSettings) => wordsOf(member.cluster, roles.valueOf(member)));
  const draft = emptyDraft([roles, ...labelDivisionsOf(members)], words);
  set(draft, DEFAULTS, ["git"], git);

  const everywhere = [{ tier: root, among: members, reached: members }];
  const written = [
    ...placeLeaves(
      draft,
      members,
      ({ leaves }) => leaves.filter(({ path }) => path[0] !== "apps" && path[0] !== "presets"),
      everywhere,
    ),
    ...placePresets(draft, root),
    ...appNames(members).flatMap((name) => placeApp(draft, name, [listApp(draft, root, name)])),
  ];
  const annotationsUsedBy = (member: ClusterSettings): Leaf[] => {
    const names = written
      .filter((one) => one.member === member)
      .flatMap(({ value }) => placeholdersIn(value));
    const variables = [...words(member).variable].filter(([name]) => names.includes(name));
    return variables.map(([name, value]) => ({ path: name.split("."), value }));
  };
  placeLeaves(draft, members, annotationsUsedBy, everywhere);

  declareGroups(draft);
  if (written.some(({ value }) => placeholdersIn(value).includes("role"))) draft.used.add(roles);
  for (const tier of clusterTiers(root)) describeCluster(draft, tier);
  return appNames(members).length > MOST_APPS_IN_A_FILE ? withFileForEachApp(draft.files) : draft.files;
}

const MOST_APPS_IN_A_FILE = 20;

function withFileForEachApp(files: ReadonlyMap<string, JsonMap>): Map<string, JsonMap> {
  const split = [...files].flatMap(([file, { apps, ...rest }]) => [
    ...(Object.keys(rest).length > 0 ? [[file, rest] as const] : []),
    ...Object.entries(mapOf(apps)).map(
      ([name, app]) => [file.replace(/yaml$/, `d/${name}.yaml`), { apps: { [name]: app } }] as const,
    ),
  ]);
  return new Map(split);
}

function placePresets(draft: Draft, root: Tier) {
  const leavesOf = (name: unknown) => (member: ClusterSettings) =>
    member.leaves.filter(({ path }) => path[0] === "presets" && path[1] === name);
  const names = root.members.flatMap(({ leaves }) =>
    leaves.flatMap(({ path }) => (path[0] === "presets" ? [path[1]] : [])),
  );
  return [...new Set(names)].flatMap((name) => {
    const among = root.members.filter((member) => leavesOf(name)(member).length > 0);
    return placeLeaves(draft, among, leavesOf(name), [{ tier: root, among, reached: among }]);
  });
}

/**
 * What each file gains in a config/ that exists. `members` are all of its clusters, and `added` those that are new.
 * An app goes only into layers whose clusters all run it, so that nothing need be said of the others.
 */
export function findAdditions(
  members: readonly ClusterSettings[],
  added: readonly ClusterSettings[],
): Map<string, JsonMap> {
  const root = tiersOf(members);
  const draft = emptyDraft(
    [],
    byIdentity(({ cluster }) => wordsOf({ ...cluster, annotations: {} }, undefined)),
  );
  for (const tier of clusterTiers(root).filter(({ members: [one] }) => one && added.includes(one))) {
    describeCluster(draft, tier);
    const home = { tier, among: tier.members, reached: tier.members };
    placeLeaves(draft, tier.members, ({ leaves }) => leaves.filter(({ path }) => path[0] !== "apps"), [home]);
  }
  for (const name of appNames(members)) {
    const tiers = tiersCovering(
      root,
      members.filter(({ apps }) => apps.has(name)),
    );
    placeApp(
      draft,
      name,
      tiers.map((tier) => ({ tier, among: tier.members, reached: tier.members })),
    );
  }
  return draft.files;
}

function emptyDraft(divisions: readonly Division[], words: Draft["words"]): Draft {
  return { files: new Map(), divisions, words, groups: new Map(), used: new Set() };
}

function appNames(members: readonly ClusterSettings[]): string[] {
  return [...new Set(members.flatMap(({ apps }) => [...apps]))].sort();
}

function set({ files }: Draft, file: string, path: Path, value: Json): void {
  files.set(file, mapOf(withValue(files.get(file), path, value)));
}

function whereOf(draft: Draft, { division, value }: Cohort): Json {
  draft.used.add(division);
  return withValue({}, division.path, value);
}

function apply(draft: Draft, path: Path, writes: readonly Write[]): void {
  for (const { tier, group, value } of writes) {
    const name = group && group.division.groupName(group.value);
    if (group && name)
      entry(draft.groups, name, () => ({ group, files: new Set<string>() })).files.add(tier.file);
    set(
      draft,
      tier.file,
      [...tier.prefix, ...(name ? ["groups", name] : []), ...path],
      JSON.parse(value) as Json,
    );
  }
}

function taskFor(draft: Draft, path: Path, values: ReadonlyMap<ClusterSettings, Json>, home: Home): Task {
  const [among, reached] = [new Set(home.among), new Set(home.reached)];
  // A cluster that switches a rare app on needs its chart. It must not get the values of the few that run it today.
  const isShared = (value: string) => !isInValues(path) || value.includes("${fleet.");
  return {
    among,
    values: new Map([...values].map(([member, value]) => [member, JSON.stringify(value)])),
    voters: (value) => (isShared(value) ? among : reached),
    divisions: draft.divisions,
  };
}

/** Writes each key so that each cluster gets its value. Returns the values, with their placeholders. */
function placeLeaves(
  draft: Draft,
  members: readonly ClusterSettings[],
  leavesOf: (member: ClusterSettings) => readonly Leaf[],
  homes: readonly Home[],
): { member: ClusterSettings; value: Json }[] {
  const all = members.flatMap((member) => leavesOf(member).map((leaf) => ({ member, ...leaf })));
  return [...groupBy(all, ({ path }) => JSON.stringify(path)).values()].flatMap((same) => {
    const { path = [] } = same[0] ?? {};
    const fallbacks = new Map(same.map(({ member, fallback }) => [member, JSON.stringify(fallback)]));
    if (same.every(({ member, value }) => JSON.stringify(value) === fallbacks.get(member))) return [];
    const values = withPlaceholders(
      path,
      new Map(same.map(({ member, value }) => [member, value])),
      draft.words,
    );
    const [home, another] = homes;
    const merged = home && another === undefined ? placeAsMerges(draft, path, values, home) : undefined;
    if (merged) return merged;
    for (const one of homes)
      apply(
        draft,
        path,
        fewestWrites(one.tier, taskFor(draft, path, values, one), (member) => fallbacks.get(member)),
      );
    return [...values].map(([member, value]) => ({ member, value }));
  });
}

/** Writes a list that differs between clusters once, with what each adds to it. Undefined where that gains nothing. */
function placeAsMerges(draft: Draft, path: Path, values: ReadonlyMap<ClusterSettings, Json>, home: Home) {
  const differs = new Set([...values.values()].map((value) => JSON.stringify(value))).size > 1;
  if (!differs || !isInValues(path) || !home.among.every((member) => values.has(member))) return undefined;
  const split = splitList(values, (items) => withPlaceholders(path, items, draft.words));
  if (split === undefined) return undefined;
  const task = { ...taskFor(draft, path, split.changes, home), divisions: [], isAdditive: true };
  const changes = fewestWrites(home.tier, task, () => undefined);
  if (changes.some(({ tier }) => tier === home.tier)) return undefined;
  apply(draft, path, [{ tier: home.tier, value: JSON.stringify(split.shared) }, ...changes]);
  return home.among.map((member) => ({ member, value: [split.shared, split.changes.get(member) ?? null] }));
}

function placeApp(draft: Draft, name: string, homes: readonly Home[]) {
  const members = homes.flatMap(({ among }) => among);
  const leavesUnder = (wanted: (key: unknown) => boolean) => (member: ClusterSettings) =>
    member.leaves.filter(({ path }) => path[0] === "apps" && path[1] === name && wanted(path[2]));
  const settings = placeLeaves(
    draft,
    members,
    leavesUnder((key) => key !== "values" && key !== "valuesFiles"),
    homes,
  );
  for (const { tier } of homes) {
    // Where `where` keeps an app away, an entry without `chart` would still be taken for a TypeScript chart.
    const path = [...tier.prefix, "apps", name];
    const { where, chart } = mapOf(valueAt(draft.files.get(tier.file), path));
    if (where && !chart) set(draft, tier.file, [...path, "chart"], {});
  }

  // A layer's files lie over the `values` of earlier layers. So a value that a file has too goes no higher than that file.
  const path = ["apps", name, "valuesFiles"];
  const listOn = (member: ClusterSettings) =>
    leavesUnder((key) => key === "valuesFiles")(member)[0]?.value ?? [];
  const lists = withPlaceholders(
    path,
    new Map(members.map((member) => [member, listOn(member)])),
    draft.words,
  );
  const valueHomes = homes.flatMap((home) => {
    const task = { ...taskFor(draft, path, lists, home), divisions: [], isAdditive: true };
    const writes = fewestWrites(home.tier, task, () => undefined);
    apply(
      draft,
      path,
      writes.filter(({ value }) => value !== "[]"),
    );
    return writes.map(({ tier }) => ({ ...home, tier }));
  });
  const overFiles = new Set(
    members
      .flatMap(leavesUnder((key) => key === "values"))
      .flatMap((leaf) => (leaf.isOverFile ? [JSON.stringify(leaf.path)] : [])),
  );
  const valuesThat = (areOverFiles: boolean) => (member: ClusterSettings) =>
    leavesUnder((key) => key === "values")(member).filter(
      (leaf) => overFiles.has(JSON.stringify(leaf.path)) === areOverFiles,
    );
  return [
    ...settings,
    ...[...lists].map(([member, value]) => ({ member, value })),
    ...placeLeaves(draft, members, valuesThat(false), homes),
    ...placeLeaves(draft, members, valuesThat(true), valueHomes),
  ];
}

/**
 * An app is listed in the lowest layer that reaches all of its clusters, and `where` or `enabled` keeps it off the
 * rest. It is on by default only if most of them run it.
 */
function listApp(draft: Draft, root: Tier, name: string): Home {
  const among = root.members.filter(({ apps }) => apps.has(name));
  const tier = lowestTier(root, among);
  const narrowings = draft.divisions.flatMap((division) => {
    const [value, ...others] = new Set(among.map(division.valueOf));
    if (value === undefined || others.length > 0) return [];
    const reached = tier.members.filter((member) => division.valueOf(member) === value);
    return reached.length < tier.members.length ? [{ division, value, reached }] : [];
  });
  const [narrowest] = narrowings.sort((a, b) => a.reached.length - b.reached.length);
  const entryPath = [...tier.prefix, "apps", name];
  if (narrowest) set(draft, tier.file, [...entryPath, "where"], whereOf(draft, narrowest));

  const reached = narrowest?.reached ?? tier.members;
  const isUsual = isMajority(among.length, reached.length);
  if (!isUsual) set(draft, tier.file, [...entryPath, "enabled"], false);
  const path = ["apps", name, "enabled"];
  const enabled = new Map(reached.map((member) => [member, among.includes(member)]));
  const task = taskFor(draft, path, enabled, { tier, among: reached, reached });
  apply(
    draft,
    path,
    fewestWrites(tier, task, () => String(isUsual)),
  );
  return { tier, among, reached };
}

/** A group's `where` stands in the one file that uses it, or else in the defaults. */
function declareGroups(draft: Draft): void {
  for (const [name, { group, files }] of draft.groups) {
    const [file = DEFAULTS] = files.size === 1 ? files : [];
    set(draft, file, ["groups", name, "where"], whereOf(draft, group));
  }
}

/** Gives a cluster its entry, with the role and labels by which something selects it. */
function describeCluster(draft: Draft, { file, prefix, members }: Tier): void {
  set(draft, file, prefix, mapOf(valueAt(draft.files.get(file), prefix)));
  for (const { path, valueOf } of draft.used) {
    const [value] = members.map(valueOf);
    if (value !== undefined) set(draft, file, [...prefix, ...path], value);
  }
}
