// What each commit deploys to a cluster, as its dist/ says.
import { valueAt, type JsonMap } from "../base/json.js";
import { entry, groupBy } from "../base/memo.js";
import { mapOf, textOf } from "../kubernetes/fields.js";
import type { Cluster } from "../model/cluster.js";
import { paths, scopeOf } from "../model/layout.js";
import type { History } from "../stored/git.js";
import { parseText } from "../stored/parse.js";

export interface Deployments {
  /** The content of each of a cluster's files in dist/apps, by the app's name. */
  appsAt(cluster: Cluster, commit: string): ReadonlyMap<string, JsonMap>;
  /** The apps of a cluster for which Argo CD reads something else at one commit than at the other. */
  changedApps(cluster: Cluster, commit: string, other: string): string[];
}

/** Argo CD reads only these areas at a cluster's revision. Stacks and ApplicationSets follow no pin. */
const PINNED_AREAS = ["manifests", "values", "argocd"];

export function openDeployments(history: History): Deployments {
  const appFiles = new Map<string, Map<string, (readonly [string, string])[]>>();
  const apps = new Map<string, Map<string, JsonMap>>();
  const changes = new Map<string, Map<string, ReturnType<typeof scopeOf>[]>>();

  const appsAt = ({ id }: Cluster, commit: string) =>
    entry(apps, `${commit} ${id}`, () => {
      const byCluster = entry(appFiles, commit, () =>
        groupBy(
          history.output(commit, (path) => path.startsWith("apps/")),
          ([path]) => scopeOf(path).target,
        ),
      );
      const files = byCluster.get(id) ?? [];
      return new Map(
        files.map(([path, text]) => [scopeOf(path).app, mapOf(valueAt(parseText(text)?.[0], ["app"]))]),
      );
    });

  function changedApps(cluster: Cluster, commit: string, other: string): string[] {
    if (commit === other) return [];
    const changed = entry(changes, `${commit} ${other}`, () =>
      groupBy(history.changedOutput(commit, other).map(scopeOf), ({ area, target }) =>
        area === "chart" ? area : target,
      ),
    );
    const own = (changed.get(cluster.id) ?? []).filter(({ area }) => PINNED_AREAS.includes(area));
    const charts = new Set(changed.get("chart")?.map(({ app }) => paths.helmChart(app)));
    const readers =
      charts.size === 0
        ? []
        : [...appsAt(cluster, commit)].filter(([, { path }]) => charts.has(textOf(path) ?? ""));
    return [...new Set([...own.map(({ app }) => app), ...readers.map(([name]) => name)])];
  }
  return { appsAt, changedApps };
}
