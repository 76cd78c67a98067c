// What an import could not carry over or could not know, and what must not be committed.
import { join } from "node:path";
import { attempt } from "../base/errors.js";
import { formatPath } from "../base/json.js";
import type { Problem } from "../base/problem.js";
import { credentialsIn } from "../base/secrets.js";
import { count, listSome } from "../base/text.js";
import { locate, toJson } from "../base/yaml/node.js";
import { readDocument } from "../base/yaml/read.js";
import { mapOf } from "../kubernetes/fields.js";
import type { ImportedCluster } from "./applications.js";
import type { ClusterSettings } from "./settings.js";

export function advice(settings: readonly ClusterSettings[]): Problem[] {
  const clusters = settings.map(({ cluster }) => cluster);
  const unread = settings.reduce((sum, one) => sum + one.unread, 0);
  const dropped = [...new Set(clusters.flatMap(metadataKeysOf))].sort();
  const hasHelm = ({ applications }: ImportedCluster) =>
    applications.some(({ sources }) => sources.some(({ helm }) => helm));
  return [
    ...warning(
      settings.filter((one) => one.unread > 0).map(({ cluster }) => cluster),
      `config/ leaves out ${count(unread, "value")} that an Application passes and its chart never reads`,
      "The comparison covers this. Nothing needs doing.",
    ),
    ...warning(
      clusters.filter((cluster) => metadataKeysOf(cluster).length > 0),
      `config/ leaves out the Applications' own labels and annotations: ${listSome(dropped, 10)}`,
      "They go when you switch over. Move what depends on them, such as a subscription to notifications, to the AppProject or to Argo CD's settings.",
    ),
    ...warning(
      clusters.filter((cluster) => hasHelm(cluster) && cluster.capabilities.kubeVersion === undefined),
      "the export does not say which Kubernetes version runs, so both sides were rendered for fleetc's default",
      "Set kubernetes.version, and list in kubernetes.apiVersions any API that a chart asks for and no app installs.",
    ),
    ...warning(
      clusters.filter(({ labels }) => labels === undefined),
      "the export has no cluster Secret, so its labels were not checked",
      "Label it with environment, region_deployment and cluster_name as the cluster's id has them, or set argocd.clusterSelector.",
    ),
  ];
}

function warning(clusters: readonly ImportedCluster[], message: string, remedy: string): Problem[] {
  if (clusters.length === 0) return [];
  return [{ severity: "warning", message, remedy, clusters: clusters.map(({ id }) => id) }];
}

/** What programs note on an Application for themselves, and what fleetc sets anew. */
const BOOKKEEPING =
  /^(?:kubectl\.kubernetes\.io\/|notified\.|app\.kubernetes\.io\/instance$|argocd\.argoproj\.io\/(?:instance|tracking-id|installation-id|refresh|manifest-generate-paths)$)/;

function metadataKeysOf({ applications }: ImportedCluster): string[] {
  return applications
    .flatMap(({ object }) => [object.metadata.labels, object.metadata.annotations])
    .flatMap((map) => Object.keys(mapOf(map)))
    .filter((key) => !BOOKKEEPING.test(key));
}

/** An Application's values may have been on the cluster alone, and the written files are about to be committed. */
export function credentialWarnings(project: string, written: readonly string[]): Problem[] {
  return written.flatMap((file) => {
    const root = attempt([], () => readDocument(join(project, file), file));
    if (root === undefined) return [];
    return credentialsIn(mapOf(toJson(root))).map(({ path, form }): Problem => ({
      severity: "warning",
      at: locate(root, path).at,
      message: `${formatPath(path)} ${form === undefined ? "looks like a credential" : `holds ${form}`}`,
      remedy: "Before you commit it, move it into a Secret on the cluster, and refer to that.",
    }));
  });
}
