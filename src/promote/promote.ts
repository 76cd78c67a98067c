import {
  accessSync,
  chmodSync,
  constants,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { planDelivery, printDelivery } from "../argocd/plan.js";
import { appRevisionsOf, shortRevision } from "../argocd/revisions.js";
import { errorCode, InputError, throwIfErrors, UsageError } from "../base/errors.js";
import { startOf, type Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import { count, listSome } from "../base/text.js";
import { compile } from "../compile/compile.js";
import { removalWarnings } from "../compile/publish/guard.js";
import { ignoredFileProblems } from "../compile/publish/ignored.js";
import { publish } from "../compile/publish/publish.js";
import { isSelected } from "../config/placement.js";
import { diffOutputs, type Diff } from "../diff/diff.js";
import type { Cluster } from "../model/cluster.js";
import { positionOf } from "../model/layer.js";
import { ownerOf, paths } from "../model/layout.js";
import { parseSelection } from "../model/selection.js";
import { placePins } from "./place-pins.js";
import { chooseWave, type Rollout, type WaveChoice } from "./rollout.js";

export interface PromoteOptions extends WaveChoice {
  readonly progress?: (stage: string) => void;
  readonly onWait?: () => void;
}

export interface Promotion {
  /** What the wave will get. */
  readonly diff: Diff;
  readonly warnings: readonly Problem[];
  readonly notices: readonly string[];
}

/** Pins a wave, and writes config and dist/. All that can refuse it runs before any file changes. */
export async function promoteTo(
  rollout: Rollout,
  revision: string,
  options: PromoteOptions,
): Promise<Promotion> {
  const { project, history, app, branchAt } = rollout;
  const commit = history.commit(revision);
  if (commit === undefined)
    throw new UsageError(
      `"${revision}" names no commit in this repository. Check its spelling, or fetch it.`,
    );
  const { wave, moving } = chooseWave(rollout, commit, options) ?? {};
  if (wave === undefined || moving === undefined) {
    const who = options.wave === undefined ? "Every wave" : `The wave ${options.wave}`;
    const follows =
      options.wave === undefined &&
      rollout.waves.some(({ clusters }) => clusters.some((one) => rollout.standingOf(one).kind === "branch"));
    const notice = `${who} has ${shortRevision(commit)} already.${follows ? " To pin one that follows a branch, name it with --wave." : ""}`;
    return { diff: await diffOutputs(new Map(), new Map()), warnings: [], notices: [notice] };
  }
  refuseMissingOutput(rollout, moving, commit);

  const edited = placePins(rollout, wave, moving, commit);
  const { fleet, files, lock } = await compile(new Project(project.root, edited), {
    progress: options.progress,
  });
  const dist = project.absolute("dist");
  throwIfErrors(await ignoredFileProblems(dist, files, fleet));

  options.progress?.("Comparing");
  // With the earlier ApplicationSets on one side, the pins are all that differs.
  const earlier = printDelivery(
    planDelivery({ project, clusters: rollout.clusters, apps: [], decommissioned: [] }, []),
  );
  const only = moving.map(({ id }) => parseSelection(id));
  const diff = await diffOutputs(new Map([...files, ...earlier]), files, {
    only,
    history,
    project,
    branchAt,
    progress: options.progress,
  });

  const { extra } = await withFiles(project, edited, () =>
    publish(dist, files, { onWait: options.onWait, alongside: () => lock.prepareSave(true) }),
  );
  const notices = [
    `Pinned ${app === undefined ? "" : `${app} in `}${wave.name} to ${shortRevision(commit)}: ${count(moving.length, "cluster")}, in ${listSome([...edited.keys()])}. Review and commit config/ and dist/.`,
    ...(app === undefined
      ? heldBack(fleet.clusters.filter(({ id }) => moving.some((one) => one.id === id)))
      : []),
    ...(history.isUnpushed(commit)
      ? [`No remote has ${shortRevision(commit)} yet. Push it as it is, or Argo CD will not find it.`]
      : []),
  ];
  // The reach is told as a part of the whole fleet.
  const changes = diff.changes.filter(({ promotion }) => promotion);
  return {
    diff: { ...diff, changes, selected: () => true },
    warnings: removalWarnings(extra, fleet, "dist/"),
    notices,
  };
}

/** A cluster would lose every Application that the commit has no file for. */
function refuseMissingOutput({ history, app }: Rollout, moving: readonly Cluster[], commit: string): void {
  const appFiles = [...history.output(commit, (path) => path.startsWith("apps/")).keys()];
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

/** Writes each file beside the old one, and moves it into place once `work` has succeeded. */
async function withFiles<Result>(
  project: Project,
  files: ReadonlyMap<string, Buffer>,
  work: () => Promise<Result>,
): Promise<Result> {
  const staged = [...files].map(([file, content]) => {
    const path = realpathSync(project.absolute(file));
    return { file, content, path, draft: join(dirname(path), `.${basename(path)}.fleetc`) };
  });
  try {
    for (const { file, content, path, draft } of staged) {
      try {
        accessSync(path, constants.W_OK);
        writeFileSync(draft, content);
        chmodSync(draft, statSync(path).mode);
      } catch (thrown) {
        const code = errorCode(thrown);
        if (code === undefined) throw thrown;
        const remedy = "Nothing was changed. Check the free space and the permissions there, then run again.";
        throw InputError.of(startOf(file), `the file cannot be written (${code})`, remedy);
      }
    }
    const result = await work();
    for (const { draft, path } of staged) renameSync(draft, path);
    return result;
  } finally {
    for (const { draft } of staged) rmSync(draft, { force: true });
  }
}
