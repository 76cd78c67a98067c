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

/** For each cluster, the first selector that cannot match the Secret of another that shares its Argo CD. */
export function selectorsOf(clusters: readonly ImportedCluster[]): Map<ImportedCluster, JsonMap> {
  const remaining = new Map(clusters.map((cluster) => [cluster, candidatesFor(cluster)]));
  const chosen = (cluster: ImportedCluster) => remaining.get(cluster)?.[0] ?? {};
  const required = (cluster: ImportedCluster) =>
    merge(usualLabels(cluster), chosen(cluster)) as Record<string, string>;
  const areRivals = (a: ImportedCluster, b: ImportedCluster) =>
    a !== b &&
    ((a.isSpoke && b.isSpoke) || (a.environment === b.environment && a.region === b.region)) &&
    overlap(required(a), required(b));
  for (;;) {
    const unclear = clusters.filter(
      (one) => (remaining.get(one)?.length ?? 0) > 1 && clusters.some((other) => areRivals(one, other)),
    );
    if (unclear.length === 0) return new Map(clusters.map((cluster) => [cluster, chosen(cluster)]));
    for (const cluster of unclear) remaining.get(cluster)?.shift();
  }
}
