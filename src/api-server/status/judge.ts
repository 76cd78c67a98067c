// What an Application's status says about one app.
import { isDeepStrictEqual } from "node:util";
import { valueAt, type Json, type JsonMap } from "../../base/json.js";
import { hideSecrets } from "../../base/secrets.js";
import { listSome } from "../../base/text.js";
import { listOf, mapOf, textOf } from "../../kubernetes/fields.js";
import {
  applicationName,
  comparedCommits,
  oneOrMany,
  ownerOfApplication,
  sourcesOf,
  syncedCommits,
  text,
} from "./application.js";
import { otherSetting } from "./settings.js";

export type SyncState =
  | "well"
  | "behind"
  | "other-revision"
  | "out-of-sync"
  | "sync-failing"
  | "progressing"
  | "degraded"
  | "missing"
  | "not-in-config"
  | "unknown";

export interface AppVerdict {
  readonly state: SyncState;
  /** Argo CD's own message, where it has one. */
  readonly message?: string;
  /** What a person must run, where Argo CD will not go on by itself. */
  readonly command?: string;
}

export interface Expectation {
  readonly clusterId: string;
  /** The app's file in dist/apps. */
  readonly settings?: JsonMap;
  /** Whether the app has had other files since its last sync began. @default - it has if the revision has moved */
  readonly hasChangedSinceSync?: boolean;
  /** How many milliseconds ago Argo CD may last have looked at it. @default MAX_AGE */
  readonly maxAge?: number;
  /** For how many milliseconds it must have been well. */
  readonly healthyFor?: number;
  /** Undefined if the app may be at this commit. */
  readonly judgeRevision: (revision: string) => AppVerdict | undefined;
}

/** Argo CD looks at each Application every three minutes, unless it is told otherwise. */
const MAX_AGE = 30 * 60_000;

export function judgeApplication(application: JsonMap | undefined, expected: Expectation): AppVerdict {
  const verdict = verdictOn(application, expected);
  // Argo CD's messages quote the objects that the server refused.
  return verdict.message === undefined ? verdict : { ...verdict, message: hideSecrets(verdict.message) };
}

function verdictOn(application: JsonMap | undefined, expected: Expectation): AppVerdict {
  if (application === undefined) return { state: "missing", message: "Argo CD has no such Application" };
  if (text(application, "metadata", "deletionTimestamp"))
    return { state: "missing", message: "the Application is being deleted" };
  const status = mapOf(application.status);
  const owner = ownerOfApplication(application)?.clusterId;
  // An Application that lacks an annotation of its cluster has no path in dist/, and its error says why.
  const failure = owner === undefined ? syncFailure(application, expected) : undefined;
  if (owner !== expected.clusterId) {
    const reads = owner === undefined ? "does not read dist/" : `is for ${owner}. Check argocd.context`;
    return failure ?? { state: "missing", message: `the Application of this name ${reads}` };
  }
  const message = otherSetting(application, expected.settings ?? {});
  const settings = message === undefined ? undefined : { state: "behind" as const, message };
  // Its guard stops an Application that has other settings, with an error.
  const isStopped =
    settings && listOf(status.conditions).some((one) => text(one, "type") === "ComparisonError");
  return (
    evidenceVerdict(application, expected) ??
    stuckSync(application) ??
    (isStopped ? undefined : syncFailure(application, expected)) ??
    revisionVerdict(application, expected) ??
    settings ??
    syncVerdict(application, status) ??
    healthVerdict(status) ??
    durationVerdict(status, expected)
  );
}

/** An Application keeps its last status when nothing looks at it any more. */
function evidenceVerdict(application: JsonMap, { maxAge = MAX_AGE }: Expectation): AppVerdict | undefined {
  const paused = text(application, "metadata", "annotations", "argocd.argoproj.io/skip-reconcile");
  // These are what Go reads as true.
  if (/^(?:1|t|true)$/i.test(paused))
    return { state: "unknown", message: "it is paused with skip-reconcile" };
  const seen = text(application, "status", "reconciledAt");
  const isOld = Date.now() - Date.parse(seen) > maxAge;
  return isOld ? { state: "unknown", message: `Argo CD has not looked at it since ${seen}` } : undefined;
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

function syncFailure(application: JsonMap, expected: Expectation): AppVerdict | undefined {
  const status = mapOf(application.status);
  const { phase, retryCount, message = "" } = mapOf(status.operationState);
  const errors = listOf(status.conditions).filter((one) => text(one, "type").endsWith("Error"));
  const {
    hasChangedSinceSync = !isDeepStrictEqual(syncedCommits(application), comparedCommits(application)),
  } = expected;
  // A revert can leave the app in sync, with the failure of an earlier commit as its last operation.
  const isCurrent = text(status, "sync", "status") !== "Synced" || !hasChangedSinceSync;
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

function revisionVerdict(application: JsonMap, { judgeRevision }: Expectation): AppVerdict | undefined {
  const commits = comparedCommits(application);
  if (commits.length === 0) return { state: "progressing", message: "Argo CD has not compared it yet" };
  return commits.map(judgeRevision).find(Boolean);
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

function healthVerdict(status: JsonMap): AppVerdict | undefined {
  const health = text(status, "health", "status") || "Unknown";
  if (health === "Healthy") return undefined;
  // Argo CD 3 keeps each object's health in the Application only if controller.resource.health.persist is set.
  const causes = listOf(status.resources)
    .filter((one) => text(one, "health", "status") === health)
    .map((one) => [describeResource(one), text(one, "health", "message")].filter(Boolean).join(": "));
  const message = text(status, "health", "message") || listSome(causes) || `its health is ${health}`;
  return { state: health === "Progressing" ? "progressing" : "degraded", message };
}

/** From its last sync or change of health until Argo CD last looked, so that only Argo CD's clock counts. */
function durationVerdict(status: JsonMap, { healthyFor }: Expectation): AppVerdict {
  if (healthyFor === undefined) return { state: "well" };
  const timeAt = (...path: string[]) => Date.parse(text(status, ...path));
  const since = Math.max(timeAt("health", "lastTransitionTime"), timeAt("operationState", "finishedAt") || 0);
  const elapsed = timeAt("reconciledAt") - since;
  if (Number.isNaN(elapsed))
    return { state: "unknown", message: "Argo CD does not say since when it is healthy" };
  if (elapsed >= healthyFor) return { state: "well" };
  const seconds = Math.max(0, Math.floor(elapsed / 1000));
  return {
    state: "progressing",
    message: `it has been well for only ${Math.floor(seconds / 60)}m${seconds % 60}s`,
  };
}

const describeResource = (resource: Json) => `${text(resource, "kind")} ${text(resource, "name")}`;
