import { posix, win32 } from "node:path";
import { InputError } from "../base/errors.js";
import { Project } from "../base/project.js";
import type { RemoteChart } from "../helm/fetch.js";
import { chartLine, type Placement } from "../model/app.js";
import type { AppSettings } from "../model/cluster.js";
import { wasReported } from "../model/layer.js";
import type { GitFolder } from "./git.js";
import type { FileFilter } from "./manifests.js";

/** What an app's `chart` says. A `path` is relative to the project, and has one spelling. */
export type Reference =
  | { readonly kind: "typescript"; readonly name: string }
  | { readonly kind: "kustomize"; readonly path: string }
  | {
      readonly kind: "local";
      readonly path: string;
      readonly nestedDependencies?: boolean;
      readonly dependencies?: Versions;
    }
  | { readonly kind: "manifests"; readonly path: string; readonly filter: FileFilter }
  | ({ readonly kind: "remote" } & RemoteChart)
  | ({ readonly kind: "git"; readonly dependencies?: Versions } & GitFolder);

type Versions = Readonly<Record<string, string>>;

const FILTER = ["recurse", "include", "exclude"];
/** The keys of each form. The first names it. */
const KEYS = [
  ["manifests", ...FILTER],
  ["kustomize"],
  ["git", "revision", "path", "nestedDependencies", "dependencies", ...FILTER],
  ["helm", "repo", "version", "nestedDependencies", "dependencies"],
];
const FORMS =
  "Write {helm: ./folder}, {helm: NAME, repo: URL, version: V}, {kustomize: ./folder}, {git: URL, revision: COMMIT, path: FOLDER} or {manifests: ./folder}.";

type Chart = Exclude<AppSettings["chart"], string | undefined>;

/** An error at one key of an app's `chart`. */
type Refuse = (key: string, reason: string, remedy: string) => InputError;

export function referenceOf(project: Project, placement: Placement): Reference {
  const { cluster, name, settings } = placement;
  const { chart = name } = settings;
  if (typeof chart === "string") return { kind: "typescript", name: chart };
  // A misspelt key has been reported, and what it leaves would only be reported again.
  if (KEYS.flat().some((key) => wasReported(cluster.layers, ["apps", name, "chart", key])))
    throw new InputError([]);
  const refuse: Refuse = (key, reason, remedy) =>
    InputError.of(chartLine(placement, key), `apps.${name}.chart.${key} ${reason}`, remedy);

  function pathIn(key: string, written: string, remedy = "Give its path from the project."): string {
    if (win32.isAbsolute(written))
      throw refuse(key, "is an absolute path", "Make it relative to the project, so that it works anywhere.");
    const path = normalPath(written);
    if (!project.has(path)) throw refuse(key, `names ${written}, which does not exist`, remedy);
    return path;
  }

  const form = KEYS.find(([first = ""]) => first in chart);
  const other = form && Object.keys(chart).find((key) => !form.includes(key));
  if (other)
    throw refuse(other, `does not go with ${form[0] ?? ""}`, "Remove one. null removes an inherited key.");

  const { manifests, kustomize, git, helm, repo, version, nestedDependencies, dependencies } = chart;
  if (manifests !== undefined)
    return { kind: "manifests", filter: filterOf(chart), path: pathIn("manifests", manifests) };
  if (kustomize !== undefined) return { kind: "kustomize", path: pathIn("kustomize", kustomize) };
  if (git !== undefined) return { kind: "git", dependencies, ...gitFolderOf(git, chart, refuse) };
  if (helm === undefined) throw refuse("helm", "is required", FORMS);
  if (helm.includes("://"))
    throw refuse("helm", "is a URL", "Put the repository's URL in repo, and only the chart's name in helm.");
  if (
    Object.keys(dependencies ?? {}).length > 0 &&
    (repo !== undefined || project.kind(normalPath(helm)) === "file")
  ) {
    const remedy = "A packaged chart holds its dependencies already. Remove this, or use the chart's folder.";
    throw refuse("dependencies", "needs a chart that is a folder", remedy);
  }
  if (repo !== undefined) return { kind: "remote", ...remoteChartOf(helm, repo, version, refuse) };
  if (version !== undefined)
    throw refuse("version", "needs a repo", "Set repo, or remove version for a local chart.");
  const remedy = "Give its path from the project, or set repo and version for a chart in a repository.";
  return { kind: "local", path: pathIn("helm", helm, remedy), nestedDependencies, dependencies };
}

function normalPath(written: string): string {
  return posix.normalize(written.replaceAll("\\", "/")).replace(/\/$/, "");
}

function filterOf({ recurse, include, exclude }: Chart): FileFilter {
  return { recurse, include, exclude };
}

function gitFolderOf(url: string, chart: Chart, refuse: Refuse): GitFolder {
  const { revision, nestedDependencies } = chart;
  if (/^https?:\/\/[^/]*@|^\w+:\/\/[^/]*:[^/]*@/.test(url)) {
    const remedy = "Remove them, as config/ is committed. Use git's own credential helper.";
    throw refuse("git", "holds credentials", remedy);
  }
  if (revision === undefined)
    throw refuse("revision", "is required", "Set a whole commit id, as `git ls-remote` prints it.");
  return { url, revision, nestedDependencies, filter: filterOf(chart), path: normalPath(chart.path ?? "") };
}

function remoteChartOf(
  chart: string,
  repoURL: string,
  version: string | undefined,
  refuse: Refuse,
): RemoteChart {
  if (!/^\w[\w.-]*$/.test(chart)) {
    const remedy = "With repo, write only the name. For a local chart, remove repo and version.";
    throw refuse("helm", `must be a chart's name, not "${chart}"`, remedy);
  }
  if (/^\w+:\/\/[^/]*@/.test(repoURL)) {
    const remedy =
      "Remove them, as config/ is committed. Log in with `helm repo add` or `helm registry login`.";
    throw refuse("repo", "holds credentials", remedy);
  }
  if (version === undefined) throw refuse("version", "is required", "Set an exact version, such as 1.4.2.");
  return { repoURL, chart, version };
}
