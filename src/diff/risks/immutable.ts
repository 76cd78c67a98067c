import { isDeepStrictEqual } from "node:util";
import { isMap, mapChildren, valueAt, type Json, type JsonMap } from "../../data/json.js";
import { CRD, listOf, mapOf, textOf, typeOf } from "../../kubernetes/fields.js";
import type { Hazard } from "../findings.js";
import { contentOf } from "../secrets.js";
import { withoutPodDefaults } from "./pod-defaults.js";

export interface ImmutableField {
  /** The kind with its group. */
  readonly type: string;
  readonly field: string;
  /** What the server stores for a value, where two spellings are one. */
  readonly stored?: (value: Json | undefined, object: JsonMap) => unknown;
  /** For a field that only some objects cannot change. */
  readonly when?: (before: JsonMap, after: JsonMap) => boolean;
}

const at = (object: Json | undefined, field: string) => valueAt(object, field.split("."));
const or = (fallback: Json) => (value: Json | undefined) => value ?? fallback;
const frozen = (before: JsonMap) => before.immutable === true;
const inBoth = (field: string) => (before: JsonMap, after: JsonMap) =>
  Boolean(at(before, field)) && Boolean(at(after, field));

const roleRef = (value: Json | undefined) => [at(value, "kind"), at(value, "name")];
const claims = (value: Json | undefined) =>
  listOf(value).map((claim) => [
    at(claim, "metadata"),
    { volumeMode: "Filesystem", ...mapOf(at(claim, "spec")) },
  ]);

/** An address that the server chose cannot become `None`, and one that is left out is kept. */
function setsAddress(before: JsonMap, after: JsonMap): boolean {
  const external = [before, after].some((service) => at(service, "spec.type") === "ExternalName");
  return !external && (at(after, "spec.clusterIP") === "None" || inBoth("spec.clusterIP")(before, after));
}

const WORKLOADS = ["Deployment.apps", "StatefulSet.apps", "DaemonSet.apps", "ReplicaSet.apps"];
const STORAGE_CLASS = "StorageClass.storage.k8s.io";

/** Only what a kube-apiserver refuses: the tests send each of these changes to one. */
export const IMMUTABLE_FIELDS: readonly ImmutableField[] = [
  ...WORKLOADS.map((type) => ({ type, field: "spec.selector" })),
  { type: "StatefulSet.apps", field: "spec.serviceName" },
  { type: "StatefulSet.apps", field: "spec.podManagementPolicy", stored: or("OrderedReady") },
  { type: "StatefulSet.apps", field: "spec.volumeClaimTemplates", stored: claims },
  {
    type: "Job.batch",
    field: "spec.template",
    stored: withoutPodDefaults,
    when: (before) => at(before, "spec.suspend") !== true,
  },
  { type: "Job.batch", field: "spec.completionMode", stored: or("NonIndexed") },
  { type: "RoleBinding.rbac.authorization.k8s.io", field: "roleRef", stored: roleRef },
  { type: "ClusterRoleBinding.rbac.authorization.k8s.io", field: "roleRef", stored: roleRef },
  { type: "Service", field: "spec.clusterIP", when: setsAddress },
  { type: "Secret", field: "type", stored: or("Opaque") },
  { type: "Secret", field: "data", when: frozen, stored: (_, secret) => new Map(contentOf(secret)) },
  { type: "Secret", field: "immutable", when: frozen },
  ...["data", "binaryData", "immutable"].map((field) => ({ type: "ConfigMap", field, when: frozen })),
  { type: "PersistentVolumeClaim", field: "spec.accessModes" },
  { type: "PersistentVolumeClaim", field: "spec.volumeMode", stored: or("Filesystem") },
  { type: "PersistentVolumeClaim", field: "spec.storageClassName", when: inBoth("spec.storageClassName") },
  { type: STORAGE_CLASS, field: "provisioner" },
  { type: STORAGE_CLASS, field: "parameters" },
  { type: STORAGE_CLASS, field: "reclaimPolicy", stored: or("Delete") },
  { type: STORAGE_CLASS, field: "volumeBindingMode", stored: or("Immediate") },
  { type: "PriorityClass.scheduling.k8s.io", field: "value", stored: or(0) },
  { type: "RuntimeClass.node.k8s.io", field: "handler" },
  { type: "IngressClass.networking.k8s.io", field: "spec.controller" },
  { type: CRD, field: "spec.scope" },
  { type: CRD, field: "spec.names.kind" },
];

/** The server stores an empty map or list as it does an absent one. */
function withoutEmpty(value: Json): Json | undefined {
  const rest = mapChildren(value, withoutEmpty);
  const empty = typeof rest === "object" && Object.keys(rest ?? {}).length === 0;
  return empty || rest === "" ? undefined : rest;
}

/** Argo CD deletes these and creates them anew, so no update is ever sent. */
function isRecreated(object: JsonMap): boolean {
  const annotations = at(object, "metadata.annotations");
  if (!isMap(annotations)) return false;
  const options = textOf(annotations["argocd.argoproj.io/sync-options"]) ?? "";
  const forced = options.includes("Replace=true") && options.includes("Force=true");
  const hook = textOf(annotations["argocd.argoproj.io/hook"] ?? annotations["helm.sh/hook"]);
  return forced || hook !== undefined;
}

export function immutableChanges(before: JsonMap, after: JsonMap): Hazard[] {
  if (isRecreated(after)) return [];
  const type = typeOf(after);
  return IMMUTABLE_FIELDS.filter((one) => one.type === type)
    .filter(({ field, stored = (value) => value, when }) => {
      const read = (object: JsonMap) => stored(withoutEmpty(at(object, field) ?? null), object);
      return (when?.(before, after) ?? true) && !isDeepStrictEqual(read(before), read(after));
    })
    .map(({ field }) => ({
      id: "immutable-field",
      message: `${field} cannot change: the server refuses the update until the object is deleted`,
    }));
}
