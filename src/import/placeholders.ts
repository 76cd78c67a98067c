// Finds the values that only spell something of their cluster, so that clusters can share them.
import { isList, isMap, mapChildren, stringsIn, type Json, type Path } from "../base/json.js";
import type { ImportedCluster } from "./applications.js";

const KINDS = ["cluster", "region", "environment", "role", "variable"] as const;
type WordKind = (typeof KINDS)[number];

/** Each kind of word that a cluster has, by placeholder. */
export type Words = Readonly<Record<WordKind, ReadonlyMap<string, string>>>;

/** An annotation that is shorter counts only as a whole value: "1" and "true" are in many. */
const SHORTEST = 6;

export function wordsOf(
  { name, region, environment, annotations }: ImportedCluster,
  role: string | undefined,
): Words {
  const word = (variable: string, text: string | undefined) => new Map(text ? [[variable, text]] : []);
  const variables = Object.entries(annotations)
    .filter(([, text]) => text !== "")
    .map(([key, text]) => [`vars.${key.replace(/\W/g, "_")}`, text] as const);
  return {
    cluster: word("cluster", name),
    region: word("region", region),
    environment: word("environment", environment),
    role: word("role", role),
    variable: new Map(variables),
  };
}

/** The variables of the Secret that a value uses. */
export function variablesIn(value: Json): string[] {
  return [...stringsIn(value)].flatMap(({ text }) =>
    [...text.matchAll(/\$\{fleet\.(vars\.\w+)\}/g)].map(([, name = ""]) => name),
  );
}

/** Rewrites one key's value on each cluster with the placeholders that leave the fewest different values. */
export function withPlaceholders<Key>(
  path: Path,
  values: ReadonlyMap<Key, Json>,
  wordsFor: (key: Key) => Words,
): Map<Key, Json> {
  const rewritten = (kinds: readonly WordKind[]) =>
    new Map([...values].map(([key, value]) => [key, spelt(value, wordsFor(key), kinds)]));
  const occurs = (kind: WordKind) =>
    [...values].some(([key, value]) => spelt(value, wordsFor(key), [kind]) !== value);
  const found = allowedAt(path).filter(occurs);

  const isEnvironment = [...values].some(
    ([key, value]) => wordsFor(key).environment.get("environment") === value,
  );
  const likely = likelyAt(path, isEnvironment);
  const choices = subsetsOf(found).map((kinds) => {
    const result = rewritten(kinds);
    const different = new Set([...result.values()].map((value) => JSON.stringify(value))).size;
    const surprises = found.filter((kind) => kinds.includes(kind) !== likely.includes(kind)).length;
    return { result, different, surprises };
  });
  const [best] = choices.sort((a, b) => a.different - b.different || a.surprises - b.surprises);
  return best?.result ?? new Map(values);
}

const isAppSetting = ([section, , key]: Path) => section === "apps" && key !== "values";

/** The Secret's annotations go only into values. */
function allowedAt(path: Path): readonly WordKind[] {
  const isSetting = isAppSetting(path) || path[0] === "vars" || path[0] === "argocd";
  return isSetting ? KINDS.filter((kind) => kind !== "variable") : KINDS;
}

/** Where the clusters cannot tell, a region's or cluster's name in a value is hardly a coincidence. A role may well be. */
function likelyAt(path: Path, isEnvironment: boolean): readonly WordKind[] {
  if (!isAppSetting(path))
    return isEnvironment ? ["region", "cluster", "environment"] : ["region", "cluster"];
  if (path[2] === "chart") return [];
  return path[2] === "argocd" ? ["region", "cluster"] : ["region"];
}

function subsetsOf<Item>(items: readonly Item[]): Item[][] {
  return items.reduce<Item[][]>((all, item) => [...all, ...all.map((some) => [...some, item])], [[]]);
}

function spelt(value: Json, words: Words, kinds: readonly WordKind[]): Json {
  if (isMap(value) || isList(value)) return mapChildren(value, (child) => spelt(child, words, kinds));
  if (typeof value !== "string") return value;
  const found = kinds
    .flatMap((kind) => [...words[kind]])
    .filter(
      ([name, word]) =>
        value.includes(word) && (word === value || word.length >= SHORTEST || !name.startsWith("vars.")),
    )
    .sort(([, a], [, b]) => b.length - a.length);
  if (found.length === 0) return value;
  const alternatives = found.map(([, word]) => word.replace(/\W/g, "\\$&")).join("|");
  // A word stands between characters that no name holds.
  const pattern = new RegExp(`(?<![A-Za-z0-9])(?:${alternatives})(?![A-Za-z0-9])`, "g");
  return value.replace(pattern, (text) => `\${fleet.${found.find(([, word]) => word === text)?.[0] ?? ""}}`);
}
