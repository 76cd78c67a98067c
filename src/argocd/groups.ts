import type { Cluster } from "../config/cluster.js";
import { groupBy } from "../data/memo.js";

export type NonEmpty<Item> = readonly [Item, ...Item[]];

/** The clusters in groups that have the same key. */
export function groupClusters(
  clusters: readonly Cluster[],
  keyOf: (cluster: Cluster) => readonly string[],
): NonEmpty<Cluster>[] {
  const groups = groupBy(clusters, (cluster) => keyOf(cluster).join(" "));
  return [...groups.values()].flatMap(([first, ...others]) => (first ? [[first, ...others] as const] : []));
}
