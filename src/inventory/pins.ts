// What a pinned cluster deploys: not the working config, but the dist/ of that commit.
import { allRevisions, revisionFor } from "../argocd/revisions.js";
import { isMap, type JsonMap } from "../base/json.js";
import { once } from "../base/memo.js";
import type { Project } from "../base/project.js";
import { withStandIns } from "../config/stand-ins.js";
import { documentsIn } from "../diff/documents.js";
import type { Cluster } from "../model/cluster.js";
import { isCrdFile, ownerOf, scopeOf } from "../model/layout.js";
import { indexOutput, type Output } from "../model/output.js";
import { storedApp } from "../stored/apps.js";
import { openHistoryIfPossible, pinsAmong } from "../stored/git.js";
import { releaseRenderer } from "../stored/releases.js";

export type PinReader = Awaited<ReturnType<typeof openPins>>;

export async function openPins(project: Project, clusters: readonly Cluster[]) {
  const history = await openHistoryIfPossible(project);
  const render = once(() => releaseRenderer(project));
  const ids = new Set(clusters.map(({ id }) => id));
  const pins = await pinsAmong(clusters.flatMap(allRevisions), history);

  const pinOf = (cluster: Cluster, app?: string) => [revisionFor(cluster, app)].find((one) => pins.has(one));
  const wanted = (path: string) => {
    const { area } = scopeOf(path);
    return area === "chart" || (area !== "cloud" && !isCrdFile(path) && ids.has(ownerOf(path).join("/")));
  };
  const outputs = new Map<string, Output>();
  for (const pin of pins) {
    const commit = await history?.commit(pin);
    if (history && commit !== undefined) outputs.set(pin, indexOutput(await history.output(commit, wanted)));
  }
  const outputAt = (pin: string) => outputs.get(pin);

  return {
    history,
    /** Every pin of the clusters and their apps. */
    all: pins,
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
