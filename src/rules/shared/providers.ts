// The objects that a pod can refer to by name, whether Argo CD applies them or an operator creates them.
import { byIdentity, groupBy } from "../../base/memo.js";
import { mapOf } from "../../kubernetes/fields.js";
import type { PodNeed } from "../../kubernetes/needs.js";
import { SECRET_PROVIDERS, secretsProvidedBy } from "../../kubernetes/secrets.js";
import { mayShareNamespace, type ClusterObjects, type Subject } from "../objects.js";

export interface ObjectProvider {
  /** The object itself, or the custom resource from which an operator creates it. */
  readonly subject: Subject;
  readonly type: PodNeed["type"];
  readonly name: string;
  /** Its keys. Undefined when they are not known. */
  readonly keys?: readonly string[];
}

const TYPES = ["ConfigMap", "Secret", "PersistentVolumeClaim", "ServiceAccount"] as const;

const keysOf = byIdentity(({ data, binaryData, stringData }: Subject["object"]) =>
  [data, binaryData, stringData].flatMap((map) => Object.keys(mapOf(map))),
);

export const allProviders = byIdentity(({ ofType }: ClusterObjects): ObjectProvider[] => [
  ...TYPES.flatMap((type) =>
    ofType(type).map((subject) => ({ subject, type, name: subject.name, keys: keysOf(subject.object) })),
  ),
  ...SECRET_PROVIDERS.flatMap(ofType).flatMap((subject) =>
    secretsProvidedBy(subject.object).map((secret) => ({ subject, type: "Secret" as const, ...secret })),
  ),
]);

const byName = byIdentity((cluster: ClusterObjects) => groupBy(allProviders(cluster), ({ name }) => name));

/** What gives the pods of `user` an object that they need. */
export function providersFor(cluster: ClusterObjects, user: Subject, need: PodNeed): ObjectProvider[] {
  return (byName(cluster).get(need.name) ?? []).filter(
    ({ type, subject }) => type === need.type && mayShareNamespace(subject.namespace, user.namespace),
  );
}
