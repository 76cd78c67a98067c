import { planDelivery, printDelivery } from "../argocd/plan.js";
import { appRevisionsOf, shortRevision } from "../argocd/revisions.js";
import { InputError, UsageError } from "../base/errors.js";
import { withFiles } from "../base/files.js";
import { count, listSome } from "../base/text.js";
import type { ApplicationReader } from "../api-server/status/applications.js";
import { isSelected } from "../config/placement.js";
import type { Wave } from "../config/rollout.js";
import { diffOutputs } from "../diff/diff.js";
import type { Cluster } from "../model/cluster.js";
import { positionOf } from "../model/layer.js";
import { isAppFile, ownerOf, paths } from "../model/layout.js";
import { parseSelection } from "../model/selection.js";
import { withDrafts, type DraftOptions, type EditResult } from "./drafts.js";
import { refuseUnlessWell, type Demands } from "./health.js";
import { keepsOff, placeValue } from "./place-value.js";
import { chooseWave, readClusters, type Rollout, type WaveChoice } from "./rollout.js";
import { refuseStaleOutput } from "./stale.js";

export interface PromoteOptions extends WaveChoice, DraftOptions, Pick<Demands, "maxAge" | "healthyFor"> {
  /** Set when every earlier wave must be well at the commit. */
  readonly ifHealthy?: ApplicationReader;
}

/** Pins a wave, and writes config and dist/. All that can refuse it runs before any file changes. */
export async function promoteTo(
  rollout: Rollout,
  revision: string,
  options: PromoteOptions,
): Promise<EditResult> {
  const { project, history, app, branchAt } = rollout;
  const commit = await history.commit(revision);
  if (commit === undefined)
    throw new UsageError(
      `"${revision}" names no commit in this repository. Check its spelling, or fetch it${history.isShallow ? ": this clone is shallow" : ""}.`,
    );
  const { wave, moving } = (await chooseWave(rollout, commit, options)) ?? {};
  if (wave === undefined || moving === undefined) {
    const who = options.wave === undefined ? "Every wave" : `The wave ${options.wave}`;
    const follows =
      options.wave === undefined &&
      rollout.waves.some(({ clusters }) => clusters.some((one) => rollout.standingOf(one).kind === "branch"));
    const notice = `${who} has ${shortRevision(commit)} already.${follows ? " To pin one that follows a branch, name it with --wave." : ""}`;
    return { diff: await diffOutputs(new Map(), new Map()), warnings: [], notices: [notice] };
  }
  await refuseMissingOutput(rollout, moving, commit);
  await refuseStaleOutput(rollout, moving, commit);
  if (options.ifHealthy)
    await refuseUnlessWell(rollout, { wave, moving, commit }, options.ifHealthy, options);

  const edited = placePins(rollout, wave, moving, commit);
  const { diff, warnings, pinned } = await withDrafts(
    project,
    edited,
    options,
    async ({ files, write, project: drafted }) => {
      options.progress?.("Comparing");
      // With the earlier ApplicationSets on one side, the pins are all that differs.
      const earlier = printDelivery(
        planDelivery({ project, clusters: rollout.clusters, apps: [], decommissioned: [] }, []),
      );
      const only = moving.map(({ id }) => parseSelection(id));
      const found = await diffOutputs(withFiles(files, earlier), files, {
        only,
        history,
        project,
        branchAt,
        progress: options.progress,
      });

      return { diff: found, warnings: await write(), pinned: readClusters(drafted) };
    },
  );
  const notices = [
    `Pinned ${app === undefined ? "" : `${app} in `}${wave.name} to ${shortRevision(commit)}: ${count(moving.length, "cluster")}, in ${listSome([...edited.keys()])}. Review and commit config/ and dist/.`,
    ...(app === undefined ? heldBack(pinned.filter(({ id }) => moving.some((one) => one.id === id))) : []),
    ...((await history.isUnpushed(commit))
      ? [`No remote has ${shortRevision(commit)} yet. Push it as it is, or Argo CD will not find it.`]
      : []),
  ];
  // Each change's reach is counted against the whole fleet.
  const changes = diff.changes.filter(({ promotion }) => promotion);
  return {
    diff: { ...diff, changes, selected: () => true },
    warnings,
    notices,
  };
}

function placePins(
  { project, clusters, app }: Rollout,
  wave: Wave,
  moving: readonly Cluster[],
  commit: string,
) {
  const path = app === undefined ? ["git", "revision"] : ["apps", app, "revision"];
  return placeValue(project, clusters, {
    path,
    value: commit,
    moving,
    within: wave.selections,
    isUnaffected: app === undefined ? () => false : keepsOff(app),
  });
}

/** A cluster would lose every Application that the commit has no file for. */
async function refuseMissingOutput(
  { history, app }: Rollout,
  moving: readonly Cluster[],
  commit: string,
): Promise<void> {
  const appFiles = [...(await history.output(commit, isAppFile)).keys()];
  const [withApps, known] = [new Set(appFiles.map((path) => ownerOf(path).join("/"))), new Set(appFiles)];
  const hasApps = ({ settings }: Cluster) =>
    Object.values(settings.apps ?? {}).some((one) => isSelected(one, settings));
  const lacking = moving.filter((cluster) =>
    app === undefined
      ? !withApps.has(cluster.id) && (hasApps(cluster) || appFiles.length === 0)
      : !known.has(paths.appFile({ cluster, name: app })),
  );
  if (lacking.length === 0) return;
  throw InputError.of(
    undefined,
    `${shortRevision(commit)} has no dist/ for ${app === undefined ? "" : `${app} on `}${listSome(lacking.map(({ id }) => id))}`,
    "Argo CD would delete those Applications. Promote a commit made after `fleetc synth` had them.",
  );
}

function heldBack(clusters: readonly Cluster[]): string[] {
  const notices = clusters.flatMap((cluster) =>
    appRevisionsOf(cluster).map(
      ([app, revision]) =>
        `${app} stays at ${shortRevision(revision)}. To let it follow, remove apps.${app}.revision from ${positionOf(cluster.layers, ["apps", app, "revision"])?.file ?? "config/"}.`,
    ),
  );
  return [...new Set(notices)];
}
