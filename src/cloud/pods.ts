import { byIdentity } from "../data/memo.js";
import { textOf } from "../kubernetes/fields.js";
import type { Manifest } from "../kubernetes/manifest.js";
import { podOf, type Pod } from "../kubernetes/pods.js";
import type { RenderedApp } from "../sources/source.js";
import type { ServiceAccountName } from "./declaration.js";

export interface Workload {
  readonly app: RenderedApp;
  readonly object: Manifest;
  readonly pod: Pod;
  readonly runsAs: ServiceAccountName;
}

/** The objects of an app that make pods, and whom those run as. */
export const workloadsOf = byIdentity((app: RenderedApp): Workload[] =>
  app.objects.flatMap((object) => {
    const pod = podOf(object);
    if (pod === undefined) return [];
    const name = textOf(pod.spec.value.serviceAccountName) ?? "default";
    return [{ app, object, pod, runsAs: { name, namespace: object.metadata.namespace ?? app.namespace } }];
  }),
);
