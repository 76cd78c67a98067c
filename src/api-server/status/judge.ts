// What an Application's status says about one app.
import { isDeepStrictEqual } from "node:util";
import { isMap, valueAt, type Json, type JsonMap } from "../../base/json.js";
import { byIdentity } from "../../base/memo.js";
import { listSome } from "../../base/text.js";
import { listOf, mapOf, textOf } from "../../kubernetes/fields.js";

export type SyncState =
  | "well"
  | "behind"
  | "other-revision"
  | "out-of-sync"
  | "sync-failing"
  | "progressing"
  | "degraded"
  | "missing"
  | "not-in-config";

export interface AppVerdict {
  readonly state: SyncState;
  /** Argo CD's own message, where it has one. */
  readonly message?: string;
  /** What a person must run, where Argo CD will not go on by itself. */
  readonly command?: string;
}

export interface Expectation {
  readonly clusterId: string;
  /** The version of a chart that Argo CD fetches itself. */
  readonly chartVersion?: string;
  /** Undefined if the app may be at this commit. */
  readonly judgeRevision: (revision: string) => AppVerdict | undefined;
}

const text = (root: Json | undefined, ...path: string[]) => textOf(valueAt(root, path)) ?? "";

export const applicationName = (application: JsonMap) => text(application, "metadata", "name");

/** An Application has `source` or `sources`, and its status has `revision` or `revisions` to match. */
function oneOrMany(parent: Json | undefined, key: string): readonly Json[] {
  const many = listOf(valueAt(parent, [`${key}s`]));
  const one = valueAt(parent, [key]);
  return many.length > 0 || one === undefined ? many : [one];
}

const sourcesOf = (parent: Json | undefined) => oneOrMany(parent, "source").filter(isMap);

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
  return oneOrMany(sync, "revision")
    .filter((_, index) => !sources[index]?.chart)
    .flatMap((revision) => textOf(revision) ?? [])
    .filter(Boolean);
}

export function judgeApplication(application: JsonMap | undefined, expected: Expectation): AppVerdict {
  if (application === undefined) return { state: "missing", message: "Argo CD has no such Application" };
  if (text(application, "metadata", "deletionTimestamp"))
    return { state: "missing", message: "the Application is being deleted" };
  const status = mapOf(application.status);
  const failure = stuckSync(application) ?? syncFailure(application, status);
  const owner = ownerOfApplication(application)?.clusterId;
  // An Application that lacks an annotation of its cluster has no path in dist/, and its error says why.
  if (failure !== undefined && (owner ?? expected.clusterId) === expected.clusterId) return failure;
  if (owner !== expected.clusterId) {
    const reads = owner === undefined ? "does not read dist/" : `is for ${owner}. Check argocd.context`;
    return { state: "missing", message: `the Application of this name ${reads}` };
  }
  return revisionVerdict(application, expected) ?? syncVerdict(application, status) ?? healthVerdict(status);
}

/** A sync keeps the revision and the settings that it began with. Unless its retries run out, no later commit gets a turn. */
function stuckSync(application: JsonMap): AppVerdict | undefined {
  const { operation, spec, status } = application;
  const { phase, finishedAt, retryCount, syncResult, message } = mapOf(valueAt(status, ["operationState"]));
  if (!operation || phase !== "Running") return undefined;
  const held = sourcesOf(valueAt(operation, ["sync"]));
  const hasOtherSources = held.length > 0 && !isDeepStrictEqual(held, sourcesOf(spec));
  const revisions = oneOrMany(syncResult, "revision");
  const hasOtherCommit =
    revisions.length > 0 && !isDeepStrictEqual(revisions, oneOrMany(valueAt(status, ["sync"]), "revision"));
  const isRetrying = Boolean(finishedAt) || Boolean(retryCount);
  const isStuck = isRetrying
    ? hasOtherSources && Number(valueAt(operation, ["retry", "limit"])) < 0
    : hasOtherSources || (hasOtherCommit && text(status, "sync", "status") === "OutOfSync");
  if (!isStuck) return undefined;
  return {
    state: isRetrying ? "sync-failing" : "progressing",
    message: `the sync of an earlier commit has not ended: ${textOf(message) ?? ""}`,
    command: `argocd app terminate-op ${applicationName(application)}`,
  };
}

function syncFailure(application: JsonMap, status: JsonMap): AppVerdict | undefined {
  const { phase, retryCount, syncResult, message = "" } = mapOf(status.operationState);
  const errors = listOf(status.conditions).filter((one) => text(one, "type").endsWith("Error"));
  // A revert can leave the app in sync, with the failure of an earlier commit as its last operation.
  const isCurrent =
    text(status, "sync", "status") !== "Synced" ||
    isDeepStrictEqual(oneOrMany(syncResult, "revision"), oneOrMany(status.sync, "revision"));
  const hasFailed = (phase === "Failed" || phase === "Error") && isCurrent && !application.operation;
  // Another sync does not help while Argo CD cannot compare the app.
  if (hasFailed && errors.every((one) => text(one, "type") === "SyncError")) {
    const command = `argocd app sync ${applicationName(application)}`;
    return { state: "sync-failing", message: `Argo CD has given up: ${textOf(message) ?? ""}`, command };
  }
  if (errors.length > 0) return { state: "sync-failing", message: text(errors[0], "message") };
  const isRetrying = phase === "Running" && typeof retryCount === "number" && retryCount > 0;
  return isRetrying ? { state: "sync-failing", message: textOf(message) } : undefined;
}

function revisionVerdict(
  application: JsonMap,
  { chartVersion, judgeRevision }: Expectation,
): AppVerdict | undefined {
  const commits = comparedCommits(application);
  if (commits.length === 0) return { state: "progressing", message: "Argo CD has not compared it yet" };
  const verdict = commits.map(judgeRevision).find(Boolean);
  if (verdict || chartVersion === undefined) return verdict;
  // The values follow a branch at once, and the chart's version only once the ApplicationSet has seen the commit.
  const compared = sourcesOf(valueAt(application, ["status", "sync", "comparedTo"]));
  const version = text(
    [...compared, ...sourcesOf(application.spec)].find(({ chart }) => chart),
    "targetRevision",
  );
  if (version === chartVersion) return undefined;
  return { state: "behind", message: `its chart is at ${version || "no version"}, not ${chartVersion}` };
}

function syncVerdict({ operation }: JsonMap, status: JsonMap): AppVerdict | undefined {
  if (["Running", "Terminating"].includes(text(status, "operationState", "phase")))
    return {
      state: "progressing",
      message: text(status, "operationState", "message") || "a sync is running",
    };
  if (operation) return { state: "progressing", message: "a sync is about to start" };
  const sync = text(status, "sync", "status");
  if (sync === "Synced") return undefined;
  const objects = listOf(status.resources).filter((one) => text(one, "status") === "OutOfSync");
  return { state: "out-of-sync", message: listSome(objects.map(describeResource)) || sync };
}

function healthVerdict(status: JsonMap): AppVerdict {
  const health = text(status, "health", "status") || "Unknown";
  if (health === "Healthy") return { state: "well" };
  // Argo CD 3 keeps each object's health in the Application only if controller.resource.health.persist is set.
  const causes = listOf(status.resources)
    .filter((one) => text(one, "health", "status") === health)
    .map((one) => [describeResource(one), text(one, "health", "message")].filter(Boolean).join(": "));
  const message = text(status, "health", "message") || listSome(causes) || `its health is ${health}`;
  return { state: health === "Progressing" ? "progressing" : "degraded", message };
}

const describeResource = (resource: Json) => `${text(resource, "kind")} ${text(resource, "name")}`;
