// What a pinned cluster deploys: not the working config, but the dist/ of that commit. A cluster that follows another
// branch is treated as pinned to that branch's tip.
import { allRevisions, describeHold, isPinned, revisionFor } from "../argocd/revisions.js";
import { isMap, valueAt, type JsonMap } from "../base/json.js";
import { once } from "../base/memo.js";
import type { Project } from "../base/project.js";
import { isLateBound } from "../config/placeholders.js";
import { withStandIns } from "../config/stand-ins.js";
import { documentsIn } from "../diff/documents.js";
import type { Cluster } from "../model/cluster.js";
import { isCrdFile, ownerOf, scopeOf } from "../model/layout.js";
import { indexOutput, type Output } from "../model/output.js";
import { storedApp } from "../stored/apps.js";
import { openHistoryIfPossible, pinsAmong, type History } from "../stored/git.js";
import { releaseRenderer } from "../stored/releases.js";

export type PinReader = Awaited<ReturnType<typeof openPins>>;

export async function openPins(project: Project, clusters: readonly Cluster[]) {
  const history = await openHistoryIfPossible(project);
  const render = once(() => releaseRenderer(project));
  const ids = new Set(clusters.map(({ id }) => id));
  const held = await heldRevisions(clusters, history);

  const pinOf = (cluster: Cluster, app?: string) => held.get(revisionFor(cluster, app))?.pin;
  const commits = new Map([...held.values()].map(({ pin, commit }) => [pin, commit]));
  const wanted = (path: string) => {
    const { area } = scopeOf(path);
    return area === "chart" || (area !== "cloud" && !isCrdFile(path) && ids.has(ownerOf(path).join("/")));
  };
  const outputs = new Map<string, Output>();
  for (const [pin, commit] of commits) {
    if (history && commit !== undefined) outputs.set(pin, indexOutput(await history.output(commit, wanted)));
  }
  const outputAt = (pin: string) => outputs.get(pin);

  return {
    history,
    /** Every pin of the clusters and their apps, with its commit if this clone has it. */
    commits,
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
      if (output === undefined) return `it is ${describeHold(pin)}, which this clone lacks`;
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

/** The revisions that do not deploy the working config. Another branch gets the name `refs/heads/NAME` as its pin. */
async function heldRevisions(clusters: readonly Cluster[], history: History | undefined) {
  const revisions = new Set(clusters.flatMap(allRevisions).filter((revision) => !isLateBound(revision)));
  const pins = await pinsAmong(revisions, history);
  const landing = clusters[0] ? landingBranches(clusters[0]) : [];
  const held = new Map<string, { pin: string; commit?: string }>();
  for (const revision of revisions) {
    if (pins.has(revision)) held.set(revision, { pin: revision, commit: await history?.commit(revision) });
    else if (!landing.includes(revision)) {
      const branch = revision.replace(/^refs\/heads\//, "");
      // Argo CD reads the server's branch, which a local one may lag.
      const commit =
        (await history?.commit(`refs/remotes/origin/${branch}`)) ?? (await history?.commit(branch));
      const isCheckedOut = commit !== undefined && commit === (await history?.commit("HEAD"));
      if (!isCheckedOut) held.set(revision, { pin: `refs/heads/${branch}`, commit });
    }
  }
  return held;
}

/** The names of the branch that a change lands on: that of the fleet's defaults, if they give one. */
function landingBranches({ layers }: Cluster): string[] {
  const usual = layers
    .filter(({ node }) => /^config\/defaults\.(?:ya?ml$|d\/)/.test(node?.at.file ?? ""))
    .map(({ data }) => valueAt(data, ["git", "revision"]))
    .find((revision) => revision !== undefined);
  const isBranch = typeof usual === "string" && usual !== "HEAD" && !isPinned(usual) && !isLateBound(usual);
  return ["HEAD", ...(isBranch ? [usual] : ["main", "master"])];
}
