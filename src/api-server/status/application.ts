// Reads an Application as the API server returns it.
import { isMap, valueAt, type Json, type JsonMap } from "../../base/json.js";
import { byIdentity } from "../../base/memo.js";
import { listOf, textOf } from "../../kubernetes/fields.js";

export const text = (root: Json | undefined, ...path: string[]) => textOf(valueAt(root, path)) ?? "";

export const applicationName = (application: JsonMap) => text(application, "metadata", "name");

/** An Application has `source` or `sources`, and its status has `revision` or `revisions` to match. */
export function oneOrMany(parent: Json | undefined, key: string): readonly Json[] {
  const many = listOf(valueAt(parent, [`${key}s`]));
  const one = valueAt(parent, [key]);
  return many.length > 0 || one === undefined ? many : [one];
}

export const sourcesOf = (parent: Json | undefined) => oneOrMany(parent, "source").filter(isMap);

const OUTPUT_PATH = /(?:^|\/)dist\/(?:clusters|values)\/([^/]+\/[^/]+\/[^/]+)\/([^/]+?)(?:\.yaml)?$/;

/** The cluster and app whose files in dist/ an Application reads. Undefined for one that fleetc did not generate. */
export const ownerOfApplication = byIdentity((application: JsonMap) => {
  const sources = sourcesOf(application.spec);
  const read = sources.flatMap(({ path, helm }) => [path, ...listOf(valueAt(helm, ["valueFiles"]))]);
  const [, clusterId, app] = read.map((path) => OUTPUT_PATH.exec(textOf(path) ?? "")).find(Boolean) ?? [];
  const revision = text(sources.at(-1), "targetRevision");
  return clusterId === undefined || app === undefined ? undefined : { clusterId, app, revision };
});

/** The commits with which Argo CD last compared the cluster. A chart's version is left out. */
export function comparedCommits({ spec, status }: JsonMap): string[] {
  const sync = valueAt(status, ["sync"]);
  const compared = sourcesOf(valueAt(sync, ["comparedTo"]));
  const sources = compared.length > 0 ? compared : sourcesOf(spec);
  return commitsOf(sync, sources);
}

/** The commits of the last sync. */
export function syncedCommits({ status }: JsonMap): string[] {
  const result = valueAt(status, ["operationState", "syncResult"]);
  return commitsOf(result, sourcesOf(result));
}

function commitsOf(parent: Json | undefined, sources: readonly JsonMap[]): string[] {
  return oneOrMany(parent, "revision")
    .filter((_, index) => !sources[index]?.chart)
    .flatMap((revision) => textOf(revision) ?? [])
    .filter(Boolean);
}
