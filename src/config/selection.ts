import { suggest } from "../data/text.js";
import { UsageError } from "../problems/refusal.js";
import type { ConfigFiles } from "./discover.js";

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

/** The environments and regions that hold something selected. A region is compiled whole: its clusters depend on each other. */
export function select({ environments }: ConfigFiles, only: readonly Selection[] | undefined) {
  if (only === undefined) return environments;
  for (const [environment, region] of only) {
    const { regions } = named(environments, environment, "environment");
    if (region !== undefined) named(regions, region, `region in ${environment}`);
  }
  const regionsOnly = only.map(([environment, region]): Selection => [environment, region]);
  return environments
    .filter(({ name }) => only.some(([environment]) => environment === name))
    .map((one) => ({
      ...one,
      regions: one.regions.filter(({ name }) => covers(regionsOnly, [one.name, name])),
    }));
}

/** Finds what a command line names, or says what it could have named. */
export function named<Item extends { readonly name: string }>(
  items: readonly Item[],
  name: string,
  what: string,
): Item {
  const found = items.find((item) => item.name === name);
  if (found) return found;
  const hint =
    items.length > 0
      ? suggest(
          name,
          items.map((item) => item.name),
        )
      : "There are none.";
  throw new UsageError(`"${name}" is no ${what}. ${hint}`);
}
