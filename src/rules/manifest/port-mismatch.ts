import { podOf } from "../../kubernetes/pods.js";
import type { ManifestRule } from "../rule.js";
import { containerFlaws } from "./port-mismatch/container.js";
import { ingressFlaws, selectionFlaws } from "./port-mismatch/traffic.js";

export const portMismatch: ManifestRule = {
  id: "port-mismatch",
  severity: "error",
  summary:
    "A listen flag, a probe and a Service disagree on a port; or a probe, Service, monitor or Ingress names a port that is not there.",
  reason: "The pod never becomes ready, or traffic and scrapes go to a port where nothing listens.",
  remedy:
    "Use one number in the flag and the container's port, and refer to the port by name everywhere else.",

  *checkObject(object) {
    const pod = podOf(object);
    if (pod) for (const container of pod.containers) yield* containerFlaws(container, pod);
  },

  checkCluster: (cluster) => [...selectionFlaws(cluster), ...ingressFlaws(cluster)],
};
