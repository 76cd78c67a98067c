import { formatPath, valueAt, type JsonMap, type Path } from "../base/json.js";
import { error, type Problem } from "../base/problem.js";
import { isLateBound } from "../config/placeholders.js";
import type { Placement } from "../model/app.js";
import { dataFilesOf, type Cluster, type NonEmpty } from "../model/cluster.js";
import { originOf, positionOf } from "../model/layer.js";
import type { Settings } from "../model/settings.gen.js";
import { argoCdNamespace } from "./names.js";
import { appRevisionsOf } from "./revisions.js";

export function checkRegion(clusters: NonEmpty<Cluster>): Problem[] {
  const tooEarly = clusters.flatMap((cluster) => [
    ...lateBoundIn(cluster, ["git"], { ...cluster.settings.git, repo: "", revision: "" }),
    ...lateBoundIn(cluster, ["argocd"], cluster.settings.argocd),
    ...lateBoundIn(cluster, ["files"], dataFilesOf(cluster)),
    ...appRevisionsOf(cluster).flatMap(([app, revision]) => checkAppRevision(cluster, app, revision)),
  ]);
  return [...tooEarly, ...REGION_SETTINGS.flatMap((setting) => rivalValues(clusters, setting))];
}

export function checkApp({ cluster, name, settings }: Placement): Problem[] {
  return settings.argocd ? lateBoundIn(cluster, ["apps", name, "argocd"], settings.argocd) : [];
}

function checkAppRevision(cluster: Cluster, app: string, revision: string): Problem[] {
  const whole = cluster.settings.apps?.[app]?.partOf;
  if (whole === undefined) return lateBoundIn(cluster, ["apps", app], { revision });
  const at = positionOf(cluster.layers, ["apps", app, "revision"]);
  const message = `apps.${app} cannot have a revision: it is part of ${whole}, whose Application deploys it`;
  return [{ ...error(at, message, `Set apps.${whole}.revision.`), clusters: [cluster.id] }];
}

/** A placeholder can carry a `fromCluster` value into a setting, where nothing would fill it in. */
function lateBoundIn(cluster: Cluster, section: Path, settings: JsonMap): Problem[] {
  const keys = Object.keys(settings).filter((key) => isLateBound(valueAt(settings, [key])));
  return keys.map((key) => ({
    ...error(
      positionOf(cluster.layers, [...section, key]) ?? cluster.at,
      `${formatPath([...section, key])} uses a value that comes from the cluster`,
      "Argo CD fills in fromCluster only in an app's values, git.repo and git.revision. Write the value itself.",
    ),
    clusters: [cluster.id],
  }));
}

interface RegionSetting {
  readonly path: Path;
  readonly read: (settings: Settings) => string | boolean;
  readonly remedy: string;
}

const ONE_SET = "A region has one ApplicationSet, so set this for the whole region.";

/** The settings on which a region's clusters must agree. */
const REGION_SETTINGS: readonly RegionSetting[] = [
  {
    path: ["git", "bootstrapRevision"],
    read: ({ git }) => git.bootstrapRevision,
    remedy:
      "A region has one root Application, so set this for the whole region. To pin one cluster, set its git.revision.",
  },
  { path: ["argocd", "namespace"], read: (settings) => argoCdNamespace({ settings }), remedy: ONE_SET },
  { path: ["argocd", "ordered"], read: ({ argocd }) => argocd.ordered ?? false, remedy: ONE_SET },
  { path: ["argocd", "generatePaths"], read: ({ argocd }) => argocd.generatePaths ?? false, remedy: ONE_SET },
];

function rivalValues(
  [first, ...others]: NonEmpty<Cluster>,
  { path, read, remedy }: RegionSetting,
): Problem[] {
  const rival = others.find((other) => read(other.settings) !== read(first.settings));
  if (!rival) return [];
  const [lastSet] = [first, rival]
    .flatMap(({ layers }) => originOf(layers, path) ?? [])
    .sort((a, b) => b.index - a.index);
  const values = [first, rival].map(({ name, settings }) => `${String(read(settings))} for ${name}`);
  const message = `${formatPath(path)} is ${values.join(" and ")}`;
  return [{ ...error(lastSet?.at ?? rival.at, message, remedy), clusters: [first.id, rival.id] }];
}
