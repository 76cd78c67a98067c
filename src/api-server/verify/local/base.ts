// What clusters have before a change: the dist/ of a git ref.
import type { Files } from "../../../base/files.js";
import type { Json } from "../../../base/json.js";
import type { Problem } from "../../../base/problem.js";
import { Project } from "../../../base/project.js";
import { withStandIns } from "../../../config/stand-ins.js";
import { textOf } from "../../../kubernetes/fields.js";
import { isManifest, unwrapLists } from "../../../kubernetes/manifest.js";
import { chartLine, type App } from "../../../model/app.js";
import type { Cluster } from "../../../model/cluster.js";
import { isChartFile, isSelected, paths, scopeOf, type Scope } from "../../../model/layout.js";
import { indexOutput, pathsIn, type Output } from "../../../model/output.js";
import type { Selection } from "../../../model/selection.js";
import { withCrdsInPlace } from "../../../model/shared-crds.js";
import { storedApp, type AppState } from "../../../stored/apps.js";
import { openHistory, outputAt } from "../../../stored/git.js";
import { parseFile } from "../../../stored/parse.js";
import { releaseRenderer } from "../../../stored/releases.js";
import type { ClusterInput } from "./trials.js";

export async function readBase(
  project: Project,
  ref: string,
  only: readonly Selection[] | undefined,
): Promise<Output> {
  const wanted = (path: string) => {
    const { area } = scopeOf(path);
    return area === "chart" || (area !== "cloud" && isSelected(path, only));
  };
  return indexOutput(await outputAt(await openHistory(project), ref, wanted));
}

/** Makes a reader of the objects that a cluster has at `base`, from the files that differ in `files`. */
export function earlierObjects(project: Project, base: Output, output: Files, problems: Problem[]) {
  const files = withCrdsInPlace(output);
  const differs = (path: string) => base.files.get(path) !== files.get(path);
  const changedCharts = new Set(
    [...base.files.keys()]
      .filter((path) => isChartFile(path) && differs(path))
      .map((path) => paths.helmChart(scopeOf(path).app)),
  );
  const render = releaseRenderer(project);

  async function released(
    scope: Scope,
    state: AppState,
    app: App | undefined,
  ): Promise<readonly Json[] | string> {
    const inputs = [...pathsIn(base, scope), ...pathsIn(base, { ...scope, area: "argocd" })];
    if (!app || (!inputs.some(differs) && !changedCharts.has(state.chart ?? ""))) return [];
    return render({ output: base, scope, state, standIns: (values) => withStandIns(values, app.cluster) });
  }

  async function objectsOf(scope: Scope, apps: readonly App[]): Promise<ClusterInput["earlier"]> {
    const state = storedApp(base, scope);
    const app = apps.find(({ name }) => name === scope.app);
    const found =
      state?.delivery === "helm"
        ? await released(scope, state, app)
        : pathsIn(base, { ...scope, area: "manifests" })
            .filter(differs)
            .flatMap((path) => parseFile(base, path) ?? []);
    if (typeof found === "string") {
      problems.push({
        severity: "warning",
        at: app && chartLine(app),
        message: `app ${scope.app}: updates are not checked, since at the base ${found}`,
        remedy: "Its objects are checked as new ones.",
        clusters: [scope.target],
      });
      return [];
    }
    const namespace = textOf(state?.settings.namespace) ?? scope.app;
    const objects = found.flatMap((value) => unwrapLists(value)).map(({ value }) => value);
    return objects.filter(isManifest).map((object) => ({ object, namespace }));
  }

  return async ({ id }: Cluster, apps: readonly App[]): Promise<ClusterInput["earlier"]> => {
    const scopes = (base.byTarget.get(id) ?? []).filter(({ area }) => area === "values");
    return (await Promise.all(scopes.map((scope) => objectsOf(scope, apps)))).flat();
  };
}
