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
