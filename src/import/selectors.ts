// The labels by which the ApplicationSets find each cluster's Secret.
import { overlap, usualLabels } from "../argocd/selector.js";
import type { JsonMap } from "../base/json.js";
import { merge } from "../config/merge.js";
import type { ImportedCluster } from "./applications.js";

/** A cluster's possible `argocd.clusterSelector`s. The first two match its Secret as it is, and the others need new labels. */
function candidatesFor(cluster: ImportedCluster): JsonMap[] {
  const { labels } = cluster;
  if (labels === undefined) return [{}];
  const usual = usualLabels(cluster);
  const differing = Object.entries(usual)
    .filter(([key, value]) => labels[key] !== value)
    .map(([key]) => [key, labels[key] ?? null] as const);
  const others = Object.entries(labels).filter(([key]) => !key.includes("argoproj.io/") && !(key in usual));
  return [
    [...differing, ...(labels.cluster_name === undefined ? others : [])],
    [...differing, ...others],
    differing.filter(([, value]) => value !== null),
    [],
  ].map((entries) => Object.fromEntries(entries));
}

/**
 * A name for the hub of each cluster that has one, which is "" if there is only one. No Argo CD holds two Applications of
 * one name, so the fleet is divided, as coarsely as it can be, until none does.
 */
export function hubsOf(clusters: readonly ImportedCluster[]): Map<ImportedCluster, string> {
  const spokes = clusters.filter(({ isSpoke }) => isSpoke);
  const namesAt = (depth: number) => new Map(spokes.map((one) => [one, one.id.split("/", depth).join("-")]));
  const isPossible = (hubs: ReadonlyMap<ImportedCluster, string>) => {
    const held = spokes.flatMap((one) =>
      one.applications.map(({ name, object }) => [hubs.get(one), object.metadata.namespace, name].join("/")),
    );
    return new Set(held).size === held.length;
  };
  return [0, 1, 2].map(namesAt).find(isPossible) ?? namesAt(3);
}

/** For each cluster, the first selector that cannot match the Secret of another that shares its Argo CD. */
export function selectorsOf(
  clusters: readonly ImportedCluster[],
  hubs: ReadonlyMap<ImportedCluster, string>,
): Map<ImportedCluster, JsonMap> {
  const remaining = new Map(clusters.map((cluster) => [cluster, candidatesFor(cluster)]));
  const chosen = (cluster: ImportedCluster) => remaining.get(cluster)?.[0] ?? {};
  const required = (cluster: ImportedCluster) =>
    merge(usualLabels(cluster), chosen(cluster)) as Record<string, string>;
  const areRivals = (a: ImportedCluster, b: ImportedCluster) =>
    a !== b &&
    ((a.isSpoke && hubs.get(a) === hubs.get(b)) ||
      (a.environment === b.environment && a.region === b.region)) &&
    overlap(required(a), required(b));
  for (;;) {
    const unclear = clusters.filter(
      (one) => (remaining.get(one)?.length ?? 0) > 1 && clusters.some((other) => areRivals(one, other)),
    );
    if (unclear.length === 0) return new Map(clusters.map((cluster) => [cluster, chosen(cluster)]));
    for (const cluster of unclear) remaining.get(cluster)?.shift();
  }
}
