// What an import could not carry over or could not know, and what must not be committed.
import { join } from "node:path";
import { attempt } from "../base/errors.js";
import { formatPath } from "../base/json.js";
import type { Problem } from "../base/problem.js";
import { credentialsIn } from "../base/secrets.js";
import { count, listSome } from "../base/text.js";
import { locate, toJson } from "../base/yaml/node.js";
import { readDocument } from "../base/yaml/read.js";
import { placementsOf } from "../config/placement.js";
import { catalog } from "../kubernetes/catalog.js";
import { mapOf } from "../kubernetes/fields.js";
import type { Cluster } from "../model/cluster.js";
import type { ImportedCluster } from "./applications.js";
import { kubeVersionOf, type AppEntry } from "./settings.js";

/** `unread` is the number of values that were left out. */
export function advice(
  clusters: readonly ImportedCluster[],
  compiled: readonly Cluster[],
  unread: number,
): Problem[] {
  const hasHelm = ({ applications }: ImportedCluster) =>
    applications.some(({ sources }) => sources.some(({ helm }) => helm));
  const isGuessed = (cluster: ImportedCluster) => {
    const { version } = compiled.find(({ id }) => id === cluster.id)?.settings.kubernetes ?? {};
    return kubeVersionOf(cluster) === undefined && (version ?? catalog().version) === catalog().version;
  };
  return [
    ...warning(
      unread > 0 ? clusters.filter(hasHelm) : [],
      `config/ leaves out ${count(unread, "value")} that an Application passes and its chart never reads`,
      "The comparison covers this. Nothing needs doing.",
    ),
    ...warning(
      clusters.filter((cluster) => hasHelm(cluster) && isGuessed(cluster)),
      `the export does not say which Kubernetes version runs, so charts were rendered for ${catalog().version}`,
      "Check kubernetes.version against the cluster, and list in kubernetes.apiVersions any API that a chart asks for and no app installs.",
    ),
    ...warning(
      clusters.filter(({ applications }) => applications.some(({ spec }) => spec.sourceHydrator)),
      "an Application with a sourceHydrator is imported from its dry source",
      "dist/ takes the place of the hydrated branch, which gets no more commits once you switch over.",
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

/** The entries whose value files were copied although that was not asked for. */
export function copiedFiles(entries: readonly AppEntry[]): Problem[] {
  return entries.flatMap(({ name, cluster, source }) => {
    const paths =
      source.helm?.input.files.flatMap(({ path, isDefaults }) => (isDefaults ? [] : (path ?? []))) ?? [];
    return warning(
      paths.length > 0 ? [cluster] : [],
      `apps.${name}.values holds a copy of ${listSome(paths)}, since the chart rendered otherwise with valuesFiles`,
      "An edit to those files will have no effect. The usual cause is a null that undoes an earlier file.",
    );
  });
}

/** A cluster that `--app` adds to config/ also gets the apps of the layers above it. */
export function inheritedApps(
  entries: ReadonlyMap<ImportedCluster, readonly AppEntry[]>,
  added: readonly Cluster[],
): Problem[] {
  return [...entries].flatMap(([cluster, own]) => {
    const names = added
      .filter(({ id }) => id === cluster.id)
      .flatMap(placementsOf)
      .filter(({ selected, name }) => selected && !own.some((entry) => entry.name === name))
      .map(({ name }) => name);
    return warning(
      names.length > 0 ? [cluster] : [],
      `${cluster.id} is new in config/, and inherits ${listSome(names, 10)}`,
      "Set enabled: false in its entry for each app that it must not get, and run --check for the rest.",
    );
  });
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
