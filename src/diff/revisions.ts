// What the ApplicationSets of a stored output say of each cluster.
import { entry } from "../base/memo.js";
import { isCluster, isRootApplication } from "../model/layout.js";
import type { Output } from "../model/output.js";
import type { Document } from "./differences.js";
import { documentsIn } from "./documents.js";
import { revisionOf } from "./generators.js";

/** A copy of each generator for each of its clusters. */
export function generatorsIn(output: Output): Document[] {
  const sets = [...output.scopes.values()].filter(({ area, app }) => area === "argocd" && app === "");
  return sets
    .flatMap(({ paths, ...scope }) =>
      documentsIn(
        output,
        scope,
        paths.filter((path) => !isRootApplication(path)),
      ),
    )
    .filter(({ target }) => isCluster(target));
}

/** By cluster, and then by app. The cluster's own is under "". */
type Revisions = Map<string, Map<string, string>>;

export function revisionsIn(output: Output): Revisions {
  const revisions: Revisions = new Map();
  for (const generator of generatorsIn(output)) {
    const { revision, app = "" } = revisionOf(generator) ?? {};
    if (revision !== undefined)
      entry(revisions, generator.target, () => new Map<string, string>()).set(app, revision);
  }
  return revisions;
}

export function revisionIn(revisions: Revisions, target: string, app: string): string | undefined {
  return revisions.get(target)?.get(app) ?? revisions.get(target)?.get("");
}
