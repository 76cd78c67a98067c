// What the apps of one chart have in common becomes a preset.
import { posix } from "node:path";
import { isEqual, mapText, type Json, type Path } from "../base/json.js";
import { groupBy } from "../base/memo.js";
import { escapeRegExp } from "../base/text.js";
import { isMajority, largestGroup } from "../base/votes.js";
import { textOf } from "../kubernetes/fields.js";
import type { Leaf } from "./leaves.js";
import type { ClusterSettings } from "./settings.js";
import { variableName } from "./variables.js";

const FEWEST_APPS = 3;

/** Fewer apps may agree on a value, such as 1Gi, by coincidence. */
const FEWEST_FOR_VALUES = 10;

/** Each app moves to a new version by itself, however many are at one today. */
const IS_VERSION = /(?:tag|version|digest|revision)$/i;

/** One app on one cluster, with its leaves by their paths within its entry. */
interface AppLeaves {
  readonly member: ClusterSettings;
  readonly app: string;
  readonly leaves: Map<string, Leaf>;
}

const keyOf = (path: Path) => JSON.stringify(path);

function withAppPlaceholder(value: Json, app: string): Json {
  const name = new RegExp(`(?<![A-Za-z0-9])${escapeRegExp(app)}(?![A-Za-z0-9])`, "g");
  return mapText(value, (text) =>
    text.includes("${fleet.") ? text : text.replace(name, () => "${fleet.app}"),
  );
}

export function withPresets(members: readonly ClusterSettings[]): ClusterSettings[] {
  const installs = members.flatMap((member) => {
    const byApp = groupBy(
      member.leaves.filter(({ path }) => path[0] === "apps"),
      ({ path }) => String(path[1]),
    );
    return [...byApp].map(([app, leaves]): AppLeaves => {
      const within = leaves.map((leaf) => ({ ...leaf, path: leaf.path.slice(2) }));
      return { member, app, leaves: new Map(within.map((leaf) => [keyOf(leaf.path), leaf])) };
    });
  });
  const presets = new Map(members.map((member): [ClusterSettings, Leaf[]] => [member, []]));
  const taken = new Set<string>();
  for (const family of familiesOf(installs)) {
    const name = freeName(family, taken);
    shareWithinApps(family);
    for (const { member, ...leaf } of takeShared(family))
      presets.get(member)?.push({ ...leaf, path: ["presets", name, ...leaf.path] });
    for (const { leaves } of family) leaves.set(keyOf(["extends"]), { path: ["extends"], value: name });
  }
  const byMember = groupBy(installs, ({ member }) => member);
  return members.map((member) => {
    const ofApps = (byMember.get(member) ?? []).flatMap(({ app, leaves }) =>
      [...leaves.values()].map((leaf) => ({ ...leaf, path: ["apps", app, ...leaf.path] })),
    );
    const others = member.leaves.filter(({ path }) => path[0] !== "apps");
    return { ...member, leaves: [...others, ...(presets.get(member) ?? []), ...ofApps] };
  });
}

const appsIn = (installs: readonly AppLeaves[]) => new Set(installs.map(({ app }) => app)).size;

/** The apps of one chart, and then those whose chart follows from their name in one way. */
function familiesOf(installs: readonly AppLeaves[]): AppLeaves[][] {
  const chartOf = ({ leaves }: AppLeaves) => [...leaves.values()].filter(({ path }) => path[0] === "chart");
  const usual = new Map(
    [...groupBy(installs, ({ app }) => app)].map(([app, [first]]) => [app, first ? chartOf(first) : []]),
  );
  const sourceOf = (app: string): Json =>
    (usual.get(app) ?? [])
      .filter(({ path }) => !IS_VERSION.test(String(path[1])))
      .map(({ path, value }) => [...path, value]);
  const byChart = [...groupBy(installs, ({ app }) => JSON.stringify(sourceOf(app))).values()];
  const rest = byChart.filter((family) => appsIn(family) < FEWEST_APPS).flat();
  const byPattern = groupBy(rest, ({ app }) => JSON.stringify(withAppPlaceholder(sourceOf(app), app)));
  return [...byChart, ...byPattern.values()].filter((family) => appsIn(family) >= FEWEST_APPS);
}

function freeName(family: readonly AppLeaves[], taken: Set<string>): string {
  const sources = family.map(({ leaves }) => textOf(leaves.get(keyOf(["chart", "helm"]))?.value) ?? "");
  const wanted = (new Set(sources).size === 1 && posix.basename(sources[0] ?? "")) || "app";
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}-${number}`;
  taken.add(name);
  return name;
}

/** A version that every app states twice, as in an image and in an annotation, becomes the app's variable. */
function shareWithinApps(family: readonly AppLeaves[]): void {
  const keys = [
    ...groupBy(
      family.flatMap(({ leaves }) => [...leaves.values()]),
      ({ path }) => keyOf(path),
    ),
  ];
  const versions = keys.filter(
    ([, same]) =>
      isMajority(same.length, family.length) &&
      same.every(
        ({ path, value }) =>
          IS_VERSION.test(String(path.at(-1))) && typeof value === "string" && path[0] !== "chart",
      ),
  );
  for (const [key, [sample]] of versions.filter(([, [first]]) => first?.path[0] === "values")) {
    const agrees = (other: string) => (one: AppLeaves) =>
      one.leaves.get(key)?.value === one.leaves.get(other)?.value;
    const twins = versions
      .map(([other]) => other)
      .filter((other) => other !== key && isMajority(family.filter(agrees(other)).length, family.length));
    const path = ["vars", variableName(String(sample?.path.at(-1)))];
    for (const install of twins.length > 0 ? family : []) {
      const { leaves } = install;
      const own = leaves.get(key);
      if (own === undefined || leaves.has(keyOf(path))) continue;
      for (const same of [...twins.filter((other) => agrees(other)(install)), key])
        leaves.set(same, { ...own, ...leaves.get(same), value: `\${fleet.${path.join(".")}}` });
      leaves.set(keyOf(path), { path, value: own.value });
    }
  }
}

/**
 * Takes from a family's apps the keys that all of them have, with the value that most of them have on each cluster. An
 * app cannot do without a preset's key, since a null would remove its chart's default too.
 */
function takeShared(family: readonly AppLeaves[]): (Leaf & { member: ClusterSettings })[] {
  // An app's own files would lie over a preset's values.
  const hasFiles = family.some(({ leaves }) => leaves.has(keyOf(["valuesFiles"])));
  const clusters = [...groupBy(family, ({ member }) => member)];
  return [...(family[0]?.leaves ?? [])].flatMap(([key, { path, fallback }]) => {
    const isOwn = path[0] === "vars" || path[0] === "valuesFiles" || (path[0] === "values" && hasFiles);
    if (isOwn || fallback !== undefined || !family.every(({ leaves }) => leaves.has(key))) return [];
    const literal = ({ leaves }: AppLeaves) => leaves.get(key)?.value ?? null;
    const general = (one: AppLeaves) => withAppPlaceholder(literal(one), one.app);
    const usual = clusters.map(([member, some]) => {
      // On a tie the value stays as it is: an app's name may be in it by chance.
      const [plain, named] = [largestGroup(some, literal), largestGroup(some, general)];
      const [holders, valueOf] = named.length > plain.length ? [named, general] : [plain, literal];
      return { member, holders, value: holders[0] ? valueOf(holders[0]) : null };
    });
    const hasPlaceholder = usual.every(({ value }) => JSON.stringify(value).includes("${fleet."));
    const mayBeChance =
      IS_VERSION.test(String(path.at(-1))) || (path[0] === "values" && appsIn(family) < FEWEST_FOR_VALUES);
    const isUsual = isMajority(usual.flatMap(({ holders }) => holders).length, family.length);
    if (!isUsual || (mayBeChance && !hasPlaceholder) || usual.some(({ value }) => isEqual(value, null)))
      return [];
    for (const { leaves } of usual.flatMap(({ holders }) => holders)) leaves.delete(key);
    return usual.map(({ member, value }) => ({ member, path, value }));
  });
}
