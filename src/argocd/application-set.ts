import type { JsonMap } from "../base/json.js";
import { compareText } from "../base/text.js";
import { isLateBound } from "../config/placeholders.js";
import type { Manifest } from "../kubernetes/manifest.js";
import { groupClusters, type Cluster, type NonEmpty } from "../model/cluster.js";
import { crdAppName, paths } from "../model/layout.js";
import { ARGOCD_API, argoCdNamespace, distFolder, regionName } from "./names.js";
import { STEPS } from "./order.js";
import { allRevisions, appRevisionsOf, isPinned } from "./revisions.js";
import { ownSelectorOf } from "./selector.js";
import { fromSecret, STEP_LABEL, TEMPLATE, templatePatch } from "./template.js";

function rollingSync(count: number): JsonMap {
  const steps = Array.from({ length: count }, (_, index) => ({
    matchExpressions: [{ key: STEP_LABEL, operator: "In", values: [String(index + 1)] }],
  }));
  return { type: "RollingSync", rollingSync: { steps } };
}

/** Argo CD 3.6 flags an empty step. But a cluster at another revision than its set may have any number of them. */
function stepCountOf(clusters: NonEmpty<Cluster>, lastStep: number): number {
  const revisions = [...new Set(clusters.flatMap(allRevisions))];
  const named = [...revisions, clusters[0].settings.git.bootstrapRevision];
  const isKnown = revisions.length === 1 && !named.some((one) => isPinned(one) || isLateBound(one));
  return isKnown ? lastStep : STEPS;
}

/**
 * A region has one set, with a generator for each revision in use. With a set for each, pinning a cluster
 * would hand its Applications to another owner, which Argo CD does by deleting them. `lastStep` is the
 * latest that any of its apps is in.
 */
export function applicationSetOf(clusters: NonEmpty<Cluster>, lastStep: number): Manifest {
  const { ordered, generatePaths } = clusters[0].settings.argocd;
  const steps = ordered ? stepCountOf(clusters, lastStep) : undefined;
  const byName = [...clusters].sort((a, b) => compareText(a.name, b.name));
  const bySource = groupClusters(byName, (cluster) => {
    const { repo, revision } = cluster.settings.git;
    const selector = ownSelectorOf(cluster) ? cluster.name : "";
    return [repo, revision, distFolder(cluster), selector, ...appRevisionsOf(cluster).flat()];
  });
  return {
    apiVersion: ARGOCD_API,
    kind: "ApplicationSet",
    metadata: { name: regionName(clusters[0]), namespace: argoCdNamespace(clusters[0]) },
    spec: {
      goTemplate: true,
      goTemplateOptions: ["missingkey=error"],
      generators: bySource.flatMap(generatorsOf),
      // All that `false` does is to add a finalizer, and the file of an app that asks for it has that.
      syncPolicy: { preserveResourcesOnDeletion: true },
      ...(steps !== undefined && { strategy: rollingSync(steps) }),
      template: TEMPLATE,
      templatePatch: templatePatch({ generatePaths, steps }),
    },
  };
}

/** An app with a revision of its own leaves the cluster's generator for another, so that its settings are pinned too. */
function generatorsOf(clusters: NonEmpty<Cluster>): JsonMap[] {
  const apart = appRevisionsOf(clusters[0]);
  const names = apart.map(([app]) => app);
  return [
    generatorOf(clusters, clusters[0].settings.git.revision, "*", names),
    ...apart.map(([app, revision]) => generatorOf(clusters, revision, app)),
  ];
}

/** Each Secret of one of these clusters, with each of some apps that a revision has for it. */
function generatorOf(
  clusters: NonEmpty<Cluster>,
  wanted: string,
  apps: string,
  except: readonly string[] = [],
): JsonMap {
  const [first] = clusters;
  const [repo, revision] = [
    fromSecret(first.settings.git.repo, "git.repo"),
    fromSecret(wanted, "git.revision"),
  ];
  const dist = distFolder(first);
  const own = ownSelectorOf(first);
  const selector: JsonMap = own
    ? { matchLabels: own }
    : {
        matchLabels: { environment: first.environment, region_deployment: first.region },
        matchExpressions: [{ key: "cluster_name", operator: "In", values: clusters.map(({ name }) => name) }],
      };
  const folder = `${dist}/${paths.appFiles(first)}/${own ? first.name : "{{ .metadata.labels.cluster_name }}"}`;
  const filesOf = (app: string) =>
    (app === "*" ? [app] : [app, crdAppName(app)]).map((name) => `${folder}/${name}.yaml`);
  const files: JsonMap[] = [
    ...filesOf(apps).map((path) => ({ path })),
    ...except.flatMap(filesOf).map((path) => ({ path, exclude: true })),
  ];
  return {
    matrix: {
      generators: [
        { clusters: { selector, values: { repo, revision, dist } } },
        { git: { repoURL: repo, revision, files } },
      ],
    },
  };
}
