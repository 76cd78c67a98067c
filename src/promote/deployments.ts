// What each commit deploys to a cluster, as its dist/ says.
import { valueAt, type JsonMap } from "../base/json.js";
import { entry, groupBy } from "../base/memo.js";
import { mapOf, textOf } from "../kubernetes/fields.js";
import type { Cluster } from "../model/cluster.js";
import { isAppFile, isSyncAid, paths, scopeOf, type Scope } from "../model/layout.js";
import type { History } from "../stored/git.js";
import { parseText } from "../stored/parse.js";

export interface Deployments {
  /** The content of each of a cluster's files in dist/apps, by the app's name. */
  appsAt(cluster: Cluster, commit: string): Promise<ReadonlyMap<string, JsonMap>>;
  /** The apps of a cluster for which Argo CD reads something else at one commit than at the other. */
  changedApps(cluster: Cluster, commit: string, other: string): Promise<string[]>;
}

/** Argo CD reads only these areas at a cluster's revision. Stacks and ApplicationSets follow no pin. */
const PINNED_AREAS = ["manifests", "values", "argocd"];

export function openDeployments(history: History): Deployments {
  const appFiles = new Map<string, Promise<Map<string, (readonly [string, string])[]>>>();
  const apps = new Map<string, Promise<Map<string, JsonMap>>>();
  const changes = new Map<string, Promise<Map<string, Scope[]>>>();

  const appsAt = ({ id }: Cluster, commit: string) =>
    entry(apps, `${commit} ${id}`, async () => {
      const byCluster = await entry(appFiles, commit, async () =>
        groupBy(
          await history.output(commit, (path) => isAppFile(path) && !isSyncAid(path)),
          ([path]) => scopeOf(path).target,
        ),
      );
      const files = byCluster.get(id) ?? [];
      return new Map(
        files.map(([path, text]) => [scopeOf(path).app, mapOf(valueAt(parseText(text)?.[0], ["app"]))]),
      );
    });

  async function changedApps(cluster: Cluster, commit: string, other: string): Promise<string[]> {
    if (commit === other) return [];
    const changed = await entry(changes, `${commit} ${other}`, async () =>
      groupBy(
        (await history.changedOutput(commit, other)).filter((path) => !isSyncAid(path)).map(scopeOf),
        ({ area, target }) => (area === "chart" ? area : target),
      ),
    );
    const own = (changed.get(cluster.id) ?? []).filter(({ area }) => PINNED_AREAS.includes(area));
    const charts = new Set(changed.get("chart")?.map(({ app }) => paths.helmChart(app)));
    const readers =
      charts.size === 0
        ? []
        : [...(await appsAt(cluster, commit))].filter(([, { path }]) => charts.has(textOf(path) ?? ""));
    return [...new Set([...own.map(({ app }) => app), ...readers.map(([name]) => name)])];
  }
  return { appsAt, changedApps };
}
