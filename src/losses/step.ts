// The losses in the step from a commit's dist/ to another output. Only the clusters whose files differ are read.
import { someFiles, withFiles, type Files } from "../base/files.js";
import { once } from "../base/memo.js";
import type { Project } from "../base/project.js";
import type { DiffWarning, Risk } from "../diff/differences.js";
import { isAppFile, isSharedCrd, isSyncAid, ownerOf, paths, regionIdOf, scopeOf } from "../model/layout.js";
import { covers, type Selection } from "../model/selection.js";
import type { History } from "../stored/git.js";

export interface Step {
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

export async function lossesSince(commit: string, step: Step): Promise<StepLosses> {
  const { project, history, files, only } = step;
  const owners = await changedOwners(commit, step);
  if (owners.size === 0) return { losses: [], unchecked: [] };

  // A cluster's revision stands in its region's ApplicationSet.
  const regions = new Set([...owners].map(regionIdOf));
  const isOfChanged = (path: string) => {
    const owner = ownerOf(path).join("/");
    return (owners.has(owner) || owners.has(regionIdOf(owner)) || regions.has(owner)) && isSynced(path);
  };
  const earlier = await history.output(commit, isOfChanged, files);
  const later = someFiles(files, (path) => isOfChanged(path) || isSharedCrd(path));
  const before = withFiles(earlier, await history.output(commit, isChartOf(earlier), files));
  const after = withFiles(later, someFiles(files, isChartOf(later)));

  const { diffOutputs } = await import("../diff/diff.js");
  const { risks, warnings } = await diffOutputs(before, after, { project, history, only, isForLosses: true });
  return {
    losses: risks.filter(({ refused }) => refused),
    unchecked: warnings.filter(({ id }) => id === "not-checked"),
  };
}

/** The clusters whose files or charts differ, and the regions whose ApplicationSet does. */
async function changedOwners(commit: string, { history, files, only }: Step): Promise<Set<string>> {
  const isChart = (path: string) => scopeOf(path).area === "chart";
  const differing = await history.differingOutput(
    commit,
    files,
    (path) => isSynced(path) && (isChart(path) || files.has(path) || covers(only, ownerOf(path))),
  );
  const charts = [...new Set(differing.filter(isChart).map((path) => paths.helmChart(scopeOf(path).app)))];
  const readers = (charts.length > 0 ? [...someFiles(files, isAppFile)] : []).flatMap(([path, text]) =>
    charts.some((chart) => text.includes(chart)) ? [path] : [],
  );
  const owned = [...differing.filter((path) => !isChart(path)), ...readers];
  return new Set(owned.map((path) => ownerOf(path).join("/")));
}

/** Tells the files of the charts that the apps of an output name. */
function isChartOf(output: Files): (path: string) => boolean {
  const named = once(() => [...someFiles(output, isAppFile)].map(([, text]) => text).join("\n"));
  const known = new Map<string, boolean>();
  return (path) => {
    const { area, app } = scopeOf(path);
    if (area !== "chart") return false;
    if (!known.has(app)) known.set(app, named().includes(paths.helmChart(app)));
    return known.get(app) === true;
  };
}
