import type { JsonMap } from "../../base/json.js";
import { groupBy } from "../../base/memo.js";
import { mapOf, typeOf } from "../../kubernetes/fields.js";
import type { Manifest } from "../../kubernetes/manifest.js";
import { podOf } from "../../kubernetes/pods.js";
import { bindsServiceAccount, isPermitted, permissionsOf } from "../../kubernetes/rbac.js";
import { chartLine, type App } from "../../model/app.js";
import type { ServiceAccountName } from "../../model/cloud.js";
import type { Finding } from "../../model/finding.js";
import type { FleetRule } from "../rule.js";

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
          const finding = findingIn(app, appliedBy, definition.metadata.name, objects);
          if (finding) yield { ...finding, at: chartLine(app), cluster, app: app.name };
        }
      }
    }
  },
};

function findingIn(
  app: App,
  account: string,
  crd: string,
  objects: readonly Manifest[],
): Finding | undefined {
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

const EVERYTHING: JsonMap = { apiGroups: ["*"], resources: ["*"], verbs: ["*"] };

/**
 * What is missing for an account to apply a CRD, by the objects of one cluster. It is `unsure` when the account
 * has a role whose rules are not among them. A RoleBinding never counts, as CRDs are in no namespace.
 */
function missingVerbs(crd: string, account: ServiceAccountName, objects: readonly Manifest[]) {
  const ofKind = (kind: string) =>
    objects.filter((one) => typeOf(one) === `${kind}.rbac.authorization.k8s.io`);
  const roles = ofKind("ClusterRoleBinding")
    .filter((binding) => bindsServiceAccount(binding, account.namespace, account.name))
    .map(({ roleRef }): JsonMap | undefined => {
      const { name } = mapOf(roleRef);
      if (name === "cluster-admin") return { rules: [EVERYTHING] };
      return ofKind("ClusterRole").find(({ metadata }) => metadata.name === name);
    });
  const held = roles.flatMap(permissionsOf);
  const wanted = { group: "apiextensions.k8s.io", resource: "customresourcedefinitions" };
  // A request to create has no name in its path, so a rule with names never matches one.
  const isMissing = (verb: string) =>
    !isPermitted({ ...wanted, verb, name: verb === "create" ? undefined : crd }, held);
  return {
    verbs: ["create", "get", "patch", "update"].filter(isMissing),
    unsure: roles.some((role) => role === undefined || role.aggregationRule !== undefined),
  };
}
