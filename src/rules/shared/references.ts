// Objects that name other objects.
import { byIdentity, entry } from "../../base/memo.js";
import { closest } from "../../base/text.js";
import { AUTOSCALERS, scaleTargetOf } from "../../kubernetes/autoscalers.js";
import { mapOf } from "../../kubernetes/fields.js";
import { mayShareNamespace, type ClusterObjects, type Subject } from "../objects.js";
import { Lookup } from "./lookup.js";
import { lookups } from "./selections.js";

/** The subjects of one type, to find by name. */
export function lookupOf(cluster: ClusterObjects, type: string): Lookup {
  return entry(lookupsByType(cluster), type, () => new Lookup(cluster.ofType(type)));
}

const lookupsByType = byIdentity<ClusterObjects, Map<string, Lookup>>(() => new Map());

/** Among more than this, some name is close to any other. */
export const MOST_COMPARED = 200;

/** What to say of a name that no object of a type has. Undefined where that object is plainly made elsewhere. */
export function absence(cluster: ClusterObjects, type: string, namespace: string | undefined, name: string) {
  const { pods, operated } = lookups(cluster);
  const all = cluster.ofType(type);
  const near =
    all.length > MOST_COMPARED ? [] : all.filter((one) => mayShareNamespace(namespace, one.namespace));
  const match = closest(
    name,
    near.map((one) => one.name),
  );
  if (
    operated.first(namespace)
      ? match === undefined
      : !pods.first(namespace) && !lookupOf(cluster, type).first(namespace)
  )
    return undefined;
  return { remedy: match === undefined ? undefined : `Did you mean "${match}"?` };
}

/** Each HorizontalPodAutoscaler and KEDA ScaledObject, and what it scales. */
export const autoscalersOf = byIdentity((cluster: ClusterObjects) =>
  AUTOSCALERS.flatMap(cluster.ofType).flatMap((autoscaler) => {
    const scaled = scaleTargetOf(autoscaler.object);
    if (scaled === undefined) return [];
    const spec = mapOf(autoscaler.object.spec);
    const least = spec.minReplicas ?? spec.minReplicaCount ?? (autoscaler.type === AUTOSCALERS[0] ? 1 : 0);
    const target = lookupOf(cluster, scaled.type).named(autoscaler.namespace, scaled.name);
    return [{ ...scaled, autoscaler, least, target }];
  }),
);

const REPLICATED =
  /^(?:(?:Deployment|StatefulSet|ReplicaSet)\.apps|ReplicationController|Rollout\.argoproj\.io)$/;

const leastByTarget = byIdentity(
  (cluster: ClusterObjects) => new Map(autoscalersOf(cluster).map(({ target, least }) => [target, least])),
);

/** The fewest pods that a workload runs. Undefined for a kind without replicas. */
export function replicasOf(cluster: ClusterObjects, workload: Subject): number | undefined {
  const replicas = leastByTarget(cluster).get(workload) ?? mapOf(workload.object.spec).replicas ?? 1;
  return REPLICATED.test(workload.type) && typeof replicas === "number" ? replicas : undefined;
}
