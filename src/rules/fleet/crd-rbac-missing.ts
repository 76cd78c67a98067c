import { groupBy } from "../../data/memo.js";
import type { Manifest } from "../../kubernetes/manifest.js";
import { podOf } from "../../kubernetes/pods.js";
import { chartLine } from "../../sources/reference.js";
import type { RenderedApp } from "../../sources/source.js";
import type { FleetRule } from "../fleet-rule.js";
import type { Flaw } from "../rule.js";
import { missingVerbs } from "./crds/permissions.js";

export const crdRbacMissing: FleetRule = {
  id: "crd-rbac-missing",
  severity: "error",
  summary: "A workload applies its own CRD, and its role does not allow that.",
  reason: "The server answers Forbidden, and the workload fails at start-up.",
  remedy:
    "Bind a ClusterRole with create on customresourcedefinitions, and get, patch and update on this one. crd() does unless grant is false.",

  *checkFleet({ apps }) {
    for (const [cluster, neighbours] of groupBy(apps, (app) => app.cluster.id)) {
      for (const app of neighbours) {
        for (const { definition, appliedBy } of app.crds) {
          if (appliedBy === undefined) continue;
          const objects = neighbours.flatMap((one) => one.objects);
          const flaw = flawIn(app, appliedBy, definition.metadata.name, objects);
          if (flaw) yield { ...flaw, at: chartLine(app), cluster, app: app.name };
        }
      }
    }
  },
};

function flawIn(
  app: RenderedApp,
  account: string,
  crd: string,
  objects: readonly Manifest[],
): Flaw | undefined {
  const pods = app.objects.flatMap((object) => podOf(object) ?? []);
  if (pods.length > 0 && !pods.some(({ spec }) => (spec.value.serviceAccountName ?? "default") === account)) {
    return {
      message: `${app.name} applies the CRD ${crd} as ${account}, but none of its pods runs as that ServiceAccount`,
      remedy: "Give crd() the ServiceAccount that the pod has.",
    };
  }
  const { verbs, unsure } = missingVerbs(crd, { name: account, namespace: app.namespace }, objects);
  if (verbs.length === 0) return undefined;
  return {
    message: `${app.name} applies the CRD ${crd}, but its ServiceAccount ${account} may not ${verbs.join(", ")} it`,
    unsure,
  };
}
