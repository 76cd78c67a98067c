import { isList, isMap, valueAt, type Json, type JsonMap, type Path } from "../base/json.js";

/** A Kubernetes object as plain data. */
export type Manifest = JsonMap & {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: JsonMap & { readonly name: string; readonly namespace?: string };
};

export function isManifest(value: unknown): value is Manifest {
  return (
    isMap(value) &&
    typeof value.apiVersion === "string" &&
    typeof value.kind === "string" &&
    isMap(value.metadata) &&
    typeof value.metadata.name === "string"
  );
}

/** The API group: empty for the core group. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")));
}

/** Equal for two manifests exactly when a server would store them as one object. */
export function identityOf({ apiVersion, kind, metadata }: Manifest): string {
  return [groupOf(apiVersion), kind, metadata.namespace ?? "", metadata.name].join("/");
}

/** Of several copies of one object, Argo CD applies the last. */
export function lastCopies(objects: readonly Manifest[]): Manifest[] {
  return [...new Map(objects.map((object) => [identityOf(object), object])).values()];
}

/** `Deployment agents/agent` */
export function describeObject({ kind, metadata: { name, namespace } }: Manifest): string {
  return `${kind} ${namespace === undefined ? name : `${namespace}/${name}`}`;
}

export function isCrd(value: unknown): value is Manifest {
  return (
    isManifest(value) &&
    value.apiVersion === "apiextensions.k8s.io/v1" &&
    value.kind === "CustomResourceDefinition"
  );
}

/** Kinds in the order that they must be applied. Any other kind comes last. */
const PHASES: readonly (readonly string[])[] = [
  ["Namespace"],
  ["CustomResourceDefinition"],
  ["ServiceAccount", "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"],
  [
    ...["ConfigMap", "Secret", "Service", "NetworkPolicy", "PriorityClass", "RuntimeClass"],
    ...["LimitRange", "ResourceQuota", "StorageClass", "PersistentVolume", "PersistentVolumeClaim"],
  ],
  [
    ...[
      "Deployment",
      "StatefulSet",
      "DaemonSet",
      "ReplicaSet",
      "ReplicationController",
      "Pod",
      "Job",
      "CronJob",
    ],
    ...["HorizontalPodAutoscaler", "PodDisruptionBudget", "Ingress"],
  ],
];

/** `00` to `50`: a prefix that makes file names sort in apply order. */
export function applyOrder(kind: string, builtIn: boolean): string {
  const phase = builtIn ? PHASES.findIndex((kinds) => kinds.includes(kind)) : -1;
  return `${phase < 0 ? PHASES.length : phase}0`;
}

/**
 * What a document holds, with the way to each: itself, or the items of a `List` or of a bare list of objects.
 * The items of a typed list, as the API returns it, have no kind of their own, and get the list's.
 */
export function unwrapLists(value: Json, path: Path = []): { value: Json; path: Path }[] {
  if (isList(value) && value.some((item) => isMap(item) && item.apiVersion && item.kind))
    return value.flatMap((item, index) => unwrapLists(item, [...path, index]));
  if (!isMap(value) || !isListKind(value)) return [{ value, path }];
  const { apiVersion = "", kind, items } = value;
  const implied = kind === "List" ? undefined : { apiVersion, kind: kind.slice(0, -"List".length) };
  return (isList(items) ? items : []).flatMap((item, index) =>
    unwrapLists(implied && isMap(item) && !item.kind ? { ...item, ...implied } : item, [
      ...path,
      "items",
      index,
    ]),
  );
}

/** A custom kind may end in "List" too. Such an object has a name. */
function isListKind(value: JsonMap): value is JsonMap & { readonly kind: string } {
  const { kind, items } = value;
  if (typeof kind !== "string" || !kind.endsWith("List")) return false;
  return kind === "List" || (items !== undefined && !valueAt(value, ["metadata", "name"]));
}
