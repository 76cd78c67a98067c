import { appRevisionsOf, shortRevision } from "../../argocd/revisions.js";
import { groupBy } from "../../base/memo.js";
import { count, listSome } from "../../base/text.js";
import type { DiffFormat } from "../../diff/formats/format.js";
import type { Cluster } from "../../model/cluster.js";
import type { Rollout } from "../../promote/rollout.js";
import { table } from "../terminal.js";

/** Each wave, with a row for each revision in it. */
export async function formatStatus(
  { clusters: all, waves, unassigned, standingOf, history, app }: Rollout,
  format: DiffFormat,
): Promise<string> {
  const { isShallow } = history;
  const head = await history.commit("HEAD");
  const commitsBehind = new Map<string | undefined, number>();
  for (const commit of new Set(all.map((cluster) => standingOf(cluster).commit))) {
    if (head === undefined || commit === undefined) continue;
    if (isShallow && (await history.mergeBase(head, commit)) === undefined) continue;
    commitsBehind.set(commit, await history.count(head, commit));
  }
  const revisionsOf = (clusters: readonly Cluster[]) =>
    [
      ...groupBy(
        clusters,
        (cluster) => `${standingOf(cluster).kind} ${standingOf(cluster).revision}`,
      ).values(),
    ].flatMap((same) =>
      same
        .slice(0, 1)
        .map(standingOf)
        .map(({ revision, kind, commit }) => ({
          revision,
          kind,
          commit: commit ?? null,
          behind: commitsBehind.get(commit) ?? null,
          clusters: same.map(({ id }) => id),
          ownRevisions:
            app === undefined ? [...new Set(same.flatMap(appRevisionsOf).map(([name]) => name))] : [],
        })),
    );
  const status = {
    waves: waves.map(({ name, clusters }) => ({ wave: name, revisions: revisionsOf(clusters) })),
    unassigned: revisionsOf(unassigned),
  };
  if (format === "json") return JSON.stringify(status, null, 2);

  const rows = [...status.waves, { wave: "(no wave)", revisions: status.unassigned }].flatMap(
    ({ wave, revisions }) =>
      revisions.map(({ revision, kind, behind, clusters, ownRevisions }, index) => [
        index === 0 ? wave : "",
        kind === "fromCluster"
          ? "from the cluster"
          : kind === "branch"
            ? `follows ${revision}`
            : shortRevision(revision),
        behind !== null
          ? count(behind, "commit")
          : kind !== "pin"
            ? "-"
            : isShallow
              ? "unknown: the clone is shallow"
              : "not in this clone",
        (revisions.length > 1 ? listSome(clusters, 2) : String(clusters.length)) +
          (ownRevisions.length > 0 ? ` (with a revision of their own: ${listSome(ownRevisions)})` : ""),
      ]),
  );
  const text = table([["WAVE", "REVISION", "BEHIND HEAD", "CLUSTERS"], ...rows]);
  return format === "markdown" ? `\`\`\`\n${text}\n\`\`\`` : text;
}
