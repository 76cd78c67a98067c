// Which Secrets a cluster's apps go to.
import { isMap, own, valueAt } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { error, type Position, type Problem } from "../base/problem.js";
import type { Cluster } from "../model/cluster.js";
import { isRemoved, latestPositionOf } from "../model/layer.js";
import { regionIdOf } from "../model/layout.js";
import { hubOf } from "./names.js";

type MatchLabels = Readonly<Record<string, string>>;

const SETTING = ["argocd", "clusterSelector"];

export function usualLabels({
  environment,
  region,
  name,
}: Pick<Cluster, "environment" | "region" | "name">): MatchLabels {
  return { environment, region_deployment: region, cluster_name: name };
}

/** The labels that a cluster's Secret must have. Undefined when they are the usual three. */
export const ownSelectorOf = byIdentity((cluster: Cluster): MatchLabels | undefined => {
  const { layers, settings } = cluster;
  const usual = usualLabels(cluster);
  if (!layers.some(({ data }) => isMap(valueAt(data, SETTING)))) return undefined;
  const kept = Object.entries(usual).filter(([key]) => !isRemoved(layers, [...SETTING, key]));
  const labels = { ...Object.fromEntries(kept), ...settings.argocd.clusterSelector };
  if (JSON.stringify(labels) === JSON.stringify(usual)) return undefined;
  // With no label at all, Argo CD would add its own cluster, which has no Secret.
  return Object.keys(labels).length > 0 ? labels : { "argocd.argoproj.io/secret-type": "cluster" };
});

export function selectorOf(cluster: Cluster): MatchLabels {
  return ownSelectorOf(cluster) ?? usualLabels(cluster);
}

/** Whether one Secret could match both. */
export function overlap(a: MatchLabels, b: MatchLabels): boolean {
  return Object.entries(a).every(([key, value]) => (own(b, key) ?? value) === value);
}

/** A cluster's selector, as data. */
export interface ClusterSelector {
  readonly id: string;
  readonly labels: MatchLabels;
  readonly hub?: string;
  /** Set when the labels are not the usual three, which no two clusters share. */
  readonly at?: Position;
}

export function describeSelector(cluster: Cluster): ClusterSelector {
  const at = ownSelectorOf(cluster) && (latestPositionOf(cluster.layers, [SETTING]) ?? cluster.at);
  return {
    id: cluster.id,
    labels: selectorOf(cluster),
    hub: hubOf(cluster),
    at,
  };
}

/** Two clusters' apps on one Secret would fight. A region's set goes to each of its clusters, and a hub gets every set. */
export function overlappingSelectors(clusters: readonly ClusterSelector[]): Problem[] {
  const shareArgoCd = (a: ClusterSelector, b: ClusterSelector) =>
    (a.hub !== undefined && a.hub === b.hub) || regionIdOf(a.id) === regionIdOf(b.id);

  const reported = new Set<ClusterSelector>();
  return clusters.flatMap((cluster) => {
    const rival =
      cluster.at &&
      clusters.find(
        (other) => other !== cluster && shareArgoCd(cluster, other) && overlap(cluster.labels, other.labels),
      );
    if (rival === undefined || reported.has(rival)) return [];
    reported.add(cluster);
    const message = `argocd.clusterSelector lets one Secret match both ${cluster.id} and ${rival.id}`;
    const remedy = "Give both a label on which they differ, such as cluster_type: ${fleet.role}.";
    return [{ ...error(cluster.at, message, remedy), clusters: [cluster.id, rival.id] }];
  });
}
