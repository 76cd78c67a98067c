// The losses in the step from a commit's dist/ to another output. Only the clusters whose files differ are read.
import { someFiles, withFiles, type Files } from "../base/files.js";
import { groupBy, once } from "../base/memo.js";
import type { Project } from "../base/project.js";
import type { Diff } from "../diff/diff.js";
import type { DiffWarning, Risk } from "../diff/differences.js";
import {
  isAppFile,
  isChartFile,
  isSelected,
  isSharedCrd,
  isSyncAid,
  ownerOf,
  paths,
  regionIdOf,
  scopeOf,
} from "../model/layout.js";
import { parseSelection, type Selection } from "../model/selection.js";
import { pinsAmong, type History } from "../stored/git.js";

export interface NextOutput {
  readonly project: Project;
  readonly history: History;
  /** The new output: all that belongs to `only`, with the charts and shared CRDs that it reads. */
  readonly files: Files;
  readonly only?: readonly Selection[];
}

export interface StepLosses {
  readonly losses: readonly Risk[];
  /** What could not be looked into. */
  readonly unchecked: readonly DiffWarning[];
}

/** Stacks, bootstrap bundles and data files are not Argo CD's to apply. */
function isSynced(path: string): boolean {
  return /^(?:manifests|values|argocd|chart)$/.test(scopeOf(path).area) && !isSyncAid(path);
}

/** The losses of the step from a commit, and of each pin that it moves. */
export async function lossesOfStep(commit: string, step: NextOutput): Promise<StepLosses> {
  const diff = await diffSince(commit, step, step.history);
  const unchecked = diff?.warnings.filter(({ id }) => id === "not-checked") ?? [];
  const found = lossesIn(diff);
  if (diff === undefined || found.length === 0) return { losses: [], unchecked };

  // A pinned cluster runs what its pin has, and cannot lose what came after.
  const { revisionIn, revisionsIn } = await import("../diff/revisions.js");
  const revisions = revisionsIn(diff.sides.before);
  const runningAt = ({ target, app, waiting, promotion }: Risk) =>
    promotion ? "" : (waiting ?? revisionIn(revisions, target, app) ?? "");
  const pins = await pinsAmong(found.map(runningAt).filter(Boolean), step.history);
  const losses = [...groupBy(found, runningAt)].map(async ([revision, some]) => {
    const pin = pins.has(revision) ? await step.history.commit(revision) : undefined;
    if (pin === undefined) return some;
    const only = [...new Set(some.map(({ target }) => target))].map(parseSelection);
    const ofPin = new Set((await lossesSince(pin, { ...step, only })).map(subjectOf));
    return some.filter((loss) => ofPin.has(subjectOf(loss)));
  });
  return { losses: (await Promise.all(losses)).flat(), unchecked };
}

const subjectOf = ({ id, target, app, object }: Risk) => [id, target, app, object].join("\n");

/** What a cluster that runs a commit would lose by going to the new output. */
export async function lossesSince(commit: string, step: NextOutput): Promise<Risk[]> {
  return lossesIn(await diffSince(commit, step));
}

const lossesIn = (diff: Diff | undefined) => diff?.risks.filter(({ refused }) => refused) ?? [];

/** Undefined if nothing differs. Pins are followed only with `pinsIn`. */
async function diffSince(commit: string, step: NextOutput, pinsIn?: History): Promise<Diff | undefined> {
  const { project, history, files, only } = step;
  const owners = await changedOwners(commit, step);
  if (owners.size === 0) return undefined;

  // A cluster's revision stands in its region's ApplicationSet.
  const regions = new Set([...owners].map(regionIdOf));
  const inRegions = [...regions].map((id) => `/${id}`);
  const isOfChanged = (path: string) => {
    // This spares most paths the closer look.
    if (!inRegions.some((part) => path.includes(part))) return false;
    const owner = ownerOf(path).join("/");
    return (owners.has(owner) || owners.has(regionIdOf(owner)) || regions.has(owner)) && isSynced(path);
  };
  const earlier = await history.output(commit, isOfChanged, files);
  const later = someFiles(files, (path) => isOfChanged(path) || isSharedCrd(path));
  const before = withFiles(earlier, await history.output(commit, isChartOf(earlier), files));
  const after = withFiles(later, someFiles(files, isChartOf(later)));

  const { diffOutputs } = await import("../diff/diff.js");
  return diffOutputs(before, after, { project, history: pinsIn, only, isForLosses: true });
}

/** The clusters whose files or charts differ, and the regions whose ApplicationSet does. */
async function changedOwners(commit: string, { history, files, only }: NextOutput): Promise<Set<string>> {
  const differing = await history.differingOutput(
    commit,
    files,
    (path) => isSynced(path) && (isChartFile(path) || files.has(path) || isSelected(path, only)),
  );
  const charts = [
    ...new Set(differing.filter(isChartFile).map((path) => paths.helmChart(scopeOf(path).app))),
  ];
  const readers = (charts.length > 0 ? [...someFiles(files, isAppFile)] : []).flatMap(([path, text]) =>
    charts.some((chart) => text.includes(chart)) ? [path] : [],
  );
  const owned = [...differing.filter((path) => !isChartFile(path)), ...readers];
  return new Set(owned.map((path) => ownerOf(path).join("/")));
}

/** Tells the files of the charts that the apps of an output name. */
function isChartOf(output: Files): (path: string) => boolean {
  const named = once(() => [...someFiles(output, isAppFile)].map(([, text]) => text).join("\n"));
  const known = new Map<string, boolean>();
  return (path) => {
    if (!isChartFile(path)) return false;
    const { app } = scopeOf(path);
    if (!known.has(app)) known.set(app, named().includes(paths.helmChart(app)));
    return known.get(app) === true;
  };
}
