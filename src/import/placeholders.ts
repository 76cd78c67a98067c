// Finds the values that only spell something of their cluster, so that clusters can share them.
import { isList, isMap, mapChildren, stringsIn, type Json, type Path } from "../base/json.js";
import { groupBy } from "../base/memo.js";
import { escapeRegExp } from "../base/text.js";
import { isInValues } from "./leaves.js";
import type { ClusterIdentity } from "./settings.js";
import { variableName } from "./variables.js";

const KINDS = ["cluster", "region", "environment", "role", "variable"] as const;
type WordKind = (typeof KINDS)[number];

/** Each kind of word that a cluster has, by placeholder. */
export type Words = Readonly<Record<WordKind, ReadonlyMap<string, string>>>;

/** An annotation that is shorter counts only as a whole value: "1" and "true" are in many. */
const SHORTEST = 6;

export function wordsOf(
  { name, region, environment, annotations = {} }: ClusterIdentity,
  role: string | undefined,
): Words {
  const word = (variable: string, text: string | undefined) => new Map(text ? [[variable, text]] : []);
  const variables = Object.entries(annotations)
    .filter(([, text]) => text !== "")
    .map(([key, text]) => [`vars.${variableName(key)}`, text] as const);
  return {
    cluster: word("cluster", name),
    region: word("region", region),
    environment: word("environment", environment),
    role: word("role", role),
    variable: new Map(variables),
  };
}

/** The placeholders that a value holds, such as `cluster` and `vars.account`. */
export function placeholdersIn(value: Json): string[] {
  return [...stringsIn(value)].flatMap(({ text }) =>
    [...text.matchAll(/\$\{fleet\.([\w.]+)\}/g)].map(([, name = ""]) => name),
  );
}

/** Rewrites one key's value on each cluster with the placeholders that leave the fewest different values. */
export function withPlaceholders<Key>(
  path: Path,
  values: ReadonlyMap<Key, Json>,
  wordsFor: (key: Key) => Words,
): Map<Key, Json> {
  const occurs = (kind: WordKind) =>
    [...values].some(([key, value]) => spelt(value, wordsFor(key), [kind]) !== value);
  const choices = subsetsOf(allowedAt(path).filter(occurs)).map((kinds) => {
    const result = rewritten(values, wordsFor, kinds);
    const different = new Set([...result.values()].map((value) => JSON.stringify(value))).size;
    return { result, different, kinds: kinds.length };
  });
  const [best] = choices.sort((a, b) => a.different - b.different || a.kinds - b.kinds);
  return best?.result ?? new Map(values);
}

/** On one cluster a word may be a coincidence. So a placeholder stays only where it holds on clusters that differ in it. */
function rewritten<Key>(
  values: ReadonlyMap<Key, Json>,
  wordsFor: (key: Key) => Words,
  kinds: readonly WordKind[],
) {
  const result = new Map(values);
  const candidates = [...values].map(([key, value]) => ({ key, value: spelt(value, wordsFor(key), kinds) }));
  for (const same of groupBy(candidates, ({ value }) => JSON.stringify(value)).values()) {
    const wordAt = (key: Key, name: string) =>
      kinds.map((kind) => wordsFor(key)[kind].get(name)).find(Boolean);
    const differs = (name: string) => new Set(same.map(({ key }) => wordAt(key, name))).size > 1;
    if (placeholdersIn(same[0]?.value ?? null).every(differs))
      for (const { key, value } of same) result.set(key, value);
  }
  return result;
}

/** The Secret's annotations go only into values. */
function allowedAt(path: Path): readonly WordKind[] {
  return isInValues(path) || path[0] === "global" ? KINDS : KINDS.filter((kind) => kind !== "variable");
}

function subsetsOf<Item>(items: readonly Item[]): Item[][] {
  return items.reduce<Item[][]>((all, item) => [...all, ...all.map((some) => [...some, item])], [[]]);
}

function spelt(value: Json, words: Words, kinds: readonly WordKind[]): Json {
  if (isMap(value) || isList(value)) return mapChildren(value, (child) => spelt(child, words, kinds));
  if (typeof value !== "string" || value.includes("${fleet.")) return value;
  const found = kinds
    .flatMap((kind) => [...words[kind]])
    .filter(
      ([name, word]) =>
        value.includes(word) && (word === value || word.length >= SHORTEST || !name.startsWith("vars.")),
    )
    .sort(([, a], [, b]) => b.length - a.length);
  if (found.length === 0) return value;
  const alternatives = found.map(([, word]) => escapeRegExp(word)).join("|");
  // A word stands between characters that no name holds.
  const pattern = new RegExp(`(?<![A-Za-z0-9])(?:${alternatives})(?![A-Za-z0-9])`, "g");
  return value.replace(pattern, (text) => `\${fleet.${found.find(([, word]) => word === text)?.[0] ?? ""}}`);
}
