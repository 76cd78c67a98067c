import { isMap, mapChildren, valueAt, type Json, type JsonMap } from "../base/json.js";
import { CRD, listOf, mapOf, textOf } from "./fields.js";
import { parseImage } from "./images.js";
import { contentOf } from "./secrets.js";

/** What the server fills into a pod template. No name has two defaults there. */
const DEFAULTS = new Map<string | number, Json>(
  Object.entries({
    dnsPolicy: "ClusterFirst",
    schedulerName: "default-scheduler",
    terminationGracePeriodSeconds: 30,
    terminationMessagePath: "/dev/termination-log",
    terminationMessagePolicy: "File",
    protocol: "TCP",
    scheme: "HTTP",
    timeoutSeconds: 1,
    periodSeconds: 10,
    successThreshold: 1,
    failureThreshold: 3,
    defaultMode: 0o644,
    apiVersion: "v1",
    ...{ hostNetwork: false, hostPID: false, hostIPC: false, readOnly: false, stdin: false, tty: false },
  }),
);

/** A pod template without the fields that only spell out the server's defaults. */
function withoutPodDefaults(value: Json | undefined): Json | undefined {
  if (value === undefined) return undefined;
  const defaultOf = (key: string | number) =>
    key === "imagePullPolicy" && isMap(value) ? pullPolicyFor(textOf(value.image) ?? "") : DEFAULTS.get(key);
  return mapChildren(value, (child, key) =>
    child === defaultOf(key) ? undefined : withoutPodDefaults(child),
  );
}

function pullPolicyFor(image: string): string {
  const { tag, digest } = parseImage(image);
  return tag === "latest" || (!tag && !digest) ? "Always" : "IfNotPresent";
}

export interface ImmutableField {
  /** The kind with its group. */
  readonly type: string;
  readonly field: string;
  /** What the server stores for a value, where two spellings are one. */
  readonly stored?: (value: Json | undefined, object: JsonMap) => unknown;
  /** For a field that only some objects cannot change. */
  readonly when?: (before: JsonMap, after: JsonMap) => boolean;
}

export const at = (object: Json | undefined, field: string) => valueAt(object, field.split("."));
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
export function withoutEmpty(value: Json): Json | undefined {
  const rest = mapChildren(value, withoutEmpty);
  const empty = typeof rest === "object" && Object.keys(rest ?? {}).length === 0;
  return empty || rest === "" ? undefined : rest;
}
