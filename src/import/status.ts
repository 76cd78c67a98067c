// What an Application's status says runs. Argo CD wrote it, so it shares no mistake with fleetc.
import { valueAt, type Json, type JsonMap } from "../base/json.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import type { Manifest } from "../kubernetes/manifest.js";
import type { ExportedApplication } from "./export.js";

const statusOf = ({ object }: ExportedApplication): JsonMap => mapOf(object.status);

export interface ListedResource {
  /** Only its type, name and namespace. */
  readonly object: Manifest;
  /** Set for one that is on the cluster, and has left git. */
  readonly requiresPruning: boolean;
}

/** `status.resources`, without hooks. Undefined when Argo CD has not compared the Application. */
export function listedResources(application: ExportedApplication): ListedResource[] | undefined {
  const resources = listOf(statusOf(application).resources).map(mapOf);
  if (resources.length === 0) return undefined;
  return resources
    .filter(({ hook }) => hook !== true)
    .map((one) => {
      const [group, version = "", kind = "", name = "", namespace] = [
        one.group,
        one.version,
        one.kind,
        one.name,
        one.namespace,
      ].map(textOf);
      const apiVersion = group ? `${group}/${version}` : version;
      return {
        object: { apiVersion, kind, metadata: { name, ...(namespace && { namespace }) } },
        requiresPruning: one.requiresPruning === true,
      };
    });
}

export function runningImages(application: ExportedApplication): string[] {
  return listOf(valueAt(statusOf(application), ["summary", "images"])).flatMap((one) => textOf(one) ?? []);
}

export function isOutOfSync(application: ExportedApplication): boolean {
  return valueAt(statusOf(application), ["sync", "status"]) === "OutOfSync";
}

/** Whether nothing of it is on the cluster yet, as far as the status tells. */
export function hasNeverSynced(application: ExportedApplication): boolean {
  const { resources, history } = statusOf(application);
  const hasSynced = listOf(resources).some((one) => valueAt(one, ["status"]) === "Synced");
  return isOutOfSync(application) && !hasSynced && listOf(history).length === 0;
}

/** Whether Argo CD's settings have it pass over an object, which is then in neither the status nor the manifests. */
export function isExcluded(application: ExportedApplication, { kind, metadata }: Manifest): boolean {
  return listOf(statusOf(application).conditions)
    .map(mapOf)
    .some(
      ({ type, message }) =>
        type === "ExcludedResourceWarning" &&
        textOf(message)?.includes(`/${kind} ${metadata.name} is excluded`),
    );
}

export interface SourceStatus {
  /** The commit, or the chart's version, that Argo CD last rendered. */
  readonly revision?: string;
  /** The one that it last deployed. */
  readonly deployed?: string;
  readonly isOutOfSync?: boolean;
  /** `Helm`, `Kustomize`, `Directory` or `Plugin`. */
  readonly tool?: string;
  /** The source as it was when Argo CD wrote this. */
  readonly comparedTo?: JsonMap;
}

export function sourceStatus(application: ExportedApplication, index: number): SourceStatus {
  const status = statusOf(application);
  if (application.spec.sourceHydrator)
    return { revision: textOf(valueAt(status, ["sourceHydrator", "lastSuccessfulOperation", "drySHA"])) };
  const hasSeveral = listOf(application.spec.sources).length > 0;
  const field = (holder: Json | undefined, key: string) =>
    valueAt(holder, hasSeveral ? [`${key}s`, index] : [key]);
  const comparedTo = mapOf(field(valueAt(status, ["sync", "comparedTo"]), "source"));
  return {
    revision: textOf(field(status.sync, "revision")) || undefined,
    deployed: textOf(field(listOf(status.history).at(-1), "revision")) || undefined,
    isOutOfSync: isOutOfSync(application),
    tool: textOf(field(status, "sourceType")) || undefined,
    comparedTo: comparedTo.repoURL ? comparedTo : undefined,
  };
}
