// Reads what a cluster's config says to the rules.
import { formatPath, valueAt, type JsonMap, type Path } from "../base/json.js";
import { entry } from "../base/memo.js";
import { error, type Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import { CRD, listOf, textOf } from "../kubernetes/fields.js";
import { readObjectsOfType } from "../kubernetes/read/inputs.js";
import type { Cluster } from "../model/cluster.js";
import { positionOf } from "../model/layer.js";
import type { Policy } from "./policy.js";

export function policyOf({ settings: { policy, git, kubernetes }, layers }: Cluster): Policy {
  const isWritten = positionOf(layers, ["policy", "images", "requireDigest"]) !== undefined;
  return {
    rules: policy.rules,
    images: { ...policy.images, isDigestChosen: isWritten && policy.images?.requireDigest },
    kubernetes,
    ownSources: [git.revision, git.bootstrapRevision].map((revision) => ({ repo: git.repo, revision })),
  };
}

export const APP_PROJECT = "AppProject.argoproj.io";

/** Makes a reader of `kubernetes.crds`. */
export function namedCrds(project: Project, problems: Problem[]) {
  return namedObjects(CRD, ["kubernetes", "crds"], project, problems);
}

/** Makes a reader of `argocd.projects`. */
export function namedProjects(project: Project, problems: Problem[]) {
  return namedObjects(APP_PROJECT, ["argocd", "projects"], project, problems);
}

/** Makes a reader of a setting that lists files and folders. It reads each path once for the whole fleet. */
function namedObjects(type: string, setting: Path, project: Project, problems: Problem[]) {
  const byPath = new Map<string, JsonMap[]>();
  const byList = new Map<string, JsonMap[]>();

  return ({ settings, layers }: Cluster): readonly JsonMap[] => {
    const paths = listOf(valueAt(settings as unknown as JsonMap, setting)).flatMap(
      (path) => textOf(path) ?? [],
    );
    const read = (path: string, index: number) => {
      if (project.has(path)) return readObjectsOfType(type, path, project, problems);
      const message = `${formatPath(setting)}: ${path} does not exist`;
      const at = positionOf(layers, [...setting, index]);
      problems.push(error(at, message, "Give the path from the project's folder."));
      return [];
    };
    return entry(byList, paths.join("\n"), () =>
      paths.flatMap((path, index) => entry(byPath, path, () => read(path, index))),
    );
  };
}
