import { UsageError } from "../base/errors.js";
import { suggest } from "../base/text.js";

/** A part of the fleet: an environment, a region of it, or a cluster of that. */
export type Selection = readonly [environment: string, region?: string, cluster?: string];

export function parseSelection(text: string): Selection {
  const [environment, region, cluster, ...excess] = text.replace(/\/$/, "").split("/");
  if (!environment || region === "" || cluster === "" || excess.length > 0) {
    throw new UsageError(`"${text}" is not of the form environment[/region[/cluster]]`);
  }
  return [environment, region, cluster];
}

/** Whether everything under `names` (environment, region, cluster) is selected. */
export function covers(
  only: readonly Selection[] | undefined,
  names: readonly (string | undefined)[],
): boolean {
  return (
    only?.some((selection) =>
      selection.every((name, level) => name === undefined || name === names[level]),
    ) ?? true
  );
}

/** `names` are those of the clusters of the region `id`. */
export function refuseUnknownClusters(
  only: readonly Selection[] | undefined,
  id: string,
  names: readonly string[],
): void {
  for (const [environment, region = "", cluster] of only ?? []) {
    if (cluster !== undefined && id === `${environment}/${region}`) named(names, cluster, `cluster in ${id}`);
  }
}

/** Finds what a command line names, or says what it could have named. */
export function named<Item extends string | { readonly name: string }>(
  items: Iterable<Item>,
  name: string,
  what: string,
): Item {
  const all = [...items];
  const names = all.map((item) => (typeof item === "string" ? item : item.name));
  const found = all[names.indexOf(name)];
  if (found !== undefined) return found;
  const hint = names.length > 0 ? suggest(name, names) : "There are none.";
  throw new UsageError(`"${name}" is no ${what}. ${hint}`);
}
