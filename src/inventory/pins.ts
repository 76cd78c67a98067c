// What a pinned cluster deploys: not the working config, but the dist/ of that commit.
import { revisionFor } from "../argocd/revisions.js";
import { attempt } from "../base/errors.js";
import { isMap, type JsonMap } from "../base/json.js";
import { entry, once } from "../base/memo.js";
import type { Project } from "../base/project.js";
import { withStandIns } from "../config/stand-ins.js";
import { documentsIn } from "../diff/documents.js";
import type { Cluster } from "../model/cluster.js";
import { isCrdFile, ownerOf, scopeOf } from "../model/layout.js";
import { indexOutput, type Output } from "../model/output.js";
import { storedApp } from "../stored/apps.js";
import { holdsStill, openHistory } from "../stored/git.js";
import { releaseRenderer } from "../stored/releases.js";

export type PinReader = ReturnType<typeof openPins>;

export function openPins(project: Project, clusters: readonly Cluster[]) {
  const history = attempt([], () => openHistory(project));
  const render = once(() => releaseRenderer(project));
  const ids = new Set(clusters.map(({ id }) => id));
  const [arePins, outputs] = [new Map<string, boolean>(), new Map<string, { output?: Output }>()];

  const pinOf = (cluster: Cluster, app?: string) =>
    [revisionFor(cluster, app)].find((revision) =>
      entry(arePins, revision, () => holdsStill(revision, history)),
    );
  const wanted = (path: string) => {
    const { area } = scopeOf(path);
    return area === "chart" || (area !== "cloud" && !isCrdFile(path) && ids.has(ownerOf(path).join("/")));
  };
  const outputAt = (pin: string) =>
    entry(outputs, pin, () => {
      const commit = history?.commit(pin);
      return {
        output: history && commit !== undefined ? indexOutput(history.output(commit, wanted)) : undefined,
      };
    }).output;

  return {
    history,
    pinOf,
    /** Undefined if this clone lacks the commit. */
    outputAt,
    /** An app that has left the config runs until the pin moves. */
    appsAtPin(cluster: Cluster): string[] {
      const pin = pinOf(cluster);
      const scopes = pin === undefined ? [] : (outputAt(pin)?.byTarget.get(cluster.id) ?? []);
      return scopes.filter(({ area }) => area === "argocd").map(({ app }) => app);
    },
    async objectsAt(pin: string, cluster: Cluster, app: string): Promise<readonly JsonMap[] | string> {
      const output = outputAt(pin);
      if (output === undefined) return `it is pinned to ${pin}, which this clone lacks`;
      const scope = { area: "manifests" as const, target: cluster.id, app };
      const state = storedApp(output, scope);
      if (state?.delivery !== "helm")
        return documentsIn(output, scope)
          .map(({ value }) => value)
          .filter(isMap);
      const objects = await render()({
        output,
        scope,
        state,
        standIns: (values) => withStandIns(values, cluster),
      });
      return typeof objects === "string" ? `at its pin, ${objects}` : objects;
    },
  };
}
