import { isDeepStrictEqual } from "node:util";
import { isList, isMap, mapChildren, valueAt, type Json, type JsonMap } from "../../base/json.js";
import { error, type Problem } from "../../base/problem.js";
import { listAt, type Api } from "../../kubernetes/client/api.js";
import { ApiError } from "../../kubernetes/client/errors.js";
import { positionOfField, type LocatedManifest } from "../../kubernetes/client/manifest-files.js";
import { isManifest, type Manifest } from "../../kubernetes/manifest.js";

const API_VERSION = "config.openshift.io/v1";
const CLUSTER_VERSION = { apiVersion: API_VERSION, kind: "ClusterVersion", metadata: { name: "version" } };

export function isFeatureGate({ manifest }: LocatedManifest): boolean {
  return manifest.apiVersion === API_VERSION && manifest.kind === "FeatureGate";
}

/** The gates of the version being started, which the payload's renderer writes first. */
export function currentEntry({ manifest }: LocatedManifest): Json | undefined {
  return entriesOf(manifest)[0];
}

export function featureGateProblems(source: LocatedManifest): Problem[] {
  const entries = valueAt(source.manifest, ["status", "featureGates"]) ?? [];
  if (isList(entries) && entries.slice(0, 1).every((entry) => versionOf(entry) !== undefined)) return [];
  const at = positionOfField(source, "status.featureGates[0].version");
  const remedy = 'Start the list with an entry like {version: "4.20.0", enabled: [], disabled: []}.';
  return [error(at, "status.featureGates does not start with an entry that has a version", remedy)];
}

/**
 * What to apply for a FeatureGate. Leaving out `featureSet` means the default set, but an apply would
 * quietly keep a value that another manager owns. So the default is spelled out when the server has a set.
 */
export function specToApply(manifest: Manifest, live: JsonMap | undefined): Manifest {
  const { apiVersion, kind, metadata, spec } = manifest;
  const others = Object.entries(manifest).filter(([key]) => key !== "status");
  const reset = valueAt(live, ["spec", "featureSet"]) !== undefined && (isMap(spec) || !spec);
  const change = reset && { spec: { featureSet: "", ...(isMap(spec) && spec) } };
  return { ...Object.fromEntries(others), apiVersion, kind, metadata, ...change };
}

/** Puts `current` into the server's status. Resolves to whether that changed anything. */
export async function reconcileStatus(api: Api, gate: Manifest, current: Json, signal: AbortSignal) {
  const live = await api.read(gate, signal);
  if (!isManifest(live)) throw new ApiError("missing", "it was deleted before its status could be written");
  const featureGates = mergeEntries(current, entriesOf(live), await readClusterVersion(api, signal));
  if (isDeepStrictEqual(featureGates, entriesOf(live))) return false;
  const status = { ...(isMap(live.status) && live.status), featureGates };
  await api.replaceStatus({ ...live, status }, signal);
  return true;
}

/** Operators of an older version read their own entry until an upgrade away from it has completed. */
export function mergeEntries(current: Json, existing: readonly Json[], clusterVersion?: JsonMap): Json[] {
  const history = listAt(clusterVersion, "status", "history");
  const completed = history.findIndex((entry) => valueAt(entry, ["state"]) === "Completed");
  const recent = completed === -1 ? history : history.slice(0, completed + 1);
  const known = new Set([valueAt(clusterVersion, ["status", "desired"]), ...recent].map(versionOf));
  const others = existing.filter((entry) => versionOf(entry) !== versionOf(current));
  return [withoutNulls(current), ...others.filter((entry) => !clusterVersion || known.has(versionOf(entry)))];
}

async function readClusterVersion(api: Api, signal: AbortSignal): Promise<JsonMap | undefined> {
  try {
    return await api.read(CLUSTER_VERSION, signal);
  } catch (thrown) {
    if (thrown instanceof ApiError && thrown.kind === "unserved") return undefined;
    throw thrown;
  }
}

function entriesOf(gate: Json): readonly Json[] {
  return listAt(gate, "status", "featureGates");
}

function versionOf(entry: Json | undefined): string | undefined {
  const version = valueAt(entry, ["version"]);
  return typeof version === "string" && version !== "" ? version : undefined;
}

/** Go writes an empty list as null and the server drops it, so it would look like a change on every run. */
function withoutNulls(entry: Json): Json {
  return mapChildren(entry, (value) => value ?? undefined);
}
