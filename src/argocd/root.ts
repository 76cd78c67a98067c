import type { Path } from "../base/json.js";
import { isLateBound } from "../config/placeholders.js";
import type { Manifest } from "../kubernetes/manifest.js";
import type { Cluster, NonEmpty } from "../model/cluster.js";
import { decidingLayer } from "../model/layer.js";
import { paths } from "../model/layout.js";
import { ARGOCD_API, argoCdNamespace, distFolder, IN_CLUSTER, regionName } from "./names.js";
import { DEFAULT_SYNC_POLICY } from "./sync-policy.js";

/**
 * The Application that keeps a region's ApplicationSet applied. It has no finalizer: deleting it deletes nothing.
 * A region whose repository only its Secrets know has none.
 */
export function rootOf(clusters: NonEmpty<Cluster>): Manifest | undefined {
  const [first] = clusters;
  const repoURL = [inheritor(clusters, ["git", "repo"]), ...clusters]
    .map(({ settings }) => settings.git.repo)
    .find((repo) => !isLateBound(repo));
  if (repoURL === undefined) return undefined;
  return {
    apiVersion: ARGOCD_API,
    kind: "Application",
    metadata: { name: regionName(first), namespace: argoCdNamespace(first) },
    spec: {
      project: inheritor(clusters, ["argocd", "project"]).settings.argocd.project ?? "default",
      source: {
        repoURL,
        targetRevision: first.settings.git.bootstrapRevision,
        path: `${distFolder(inheritor(clusters, ["git", "path"]))}/${paths.applicationSets(first)}`,
      },
      destination: { server: IN_CLUSTER, namespace: argoCdNamespace(first) },
      syncPolicy: { ...DEFAULT_SYNC_POLICY, syncOptions: ["ServerSideApply=true"] },
    },
  };
}

/** A cluster that has the region's own value for a setting: one that gets it from a layer that they all share. */
function inheritor(clusters: NonEmpty<Cluster>, path: Path): Cluster {
  const inherits = ({ layers }: Cluster) => {
    const layer = decidingLayer(layers, path);
    return (
      layer === undefined || clusters.every((other) => other.layers.some(({ node }) => node === layer.node))
    );
  };
  return clusters.find(inherits) ?? clusters[0];
}
