import type { Json, JsonMap } from "../../../data/json.js";
import { listOf, mapOf, typeOf } from "../../../kubernetes/fields.js";
import type { Manifest } from "../../../kubernetes/manifest.js";

export interface ServiceAccount {
  readonly name: string;
  readonly namespace: string;
}

const EVERYTHING: JsonMap = { apiGroups: ["*"], resources: ["*"], verbs: ["*"] };

/**
 * What is missing for an account to apply a CRD, by the objects of one cluster. It is `unsure` when the account
 * has a role whose rules are not among them. A RoleBinding never counts, as CRDs are in no namespace.
 */
export function missingVerbs(crd: string, account: ServiceAccount, objects: readonly Manifest[]) {
  const ofKind = (kind: string) =>
    objects.filter((one) => typeOf(one) === `${kind}.rbac.authorization.k8s.io`);
  const roles = ofKind("ClusterRoleBinding")
    .filter(({ subjects }) => listOf(subjects).some((subject) => covers(mapOf(subject), account)))
    .map(({ roleRef }): JsonMap | undefined => {
      const { name } = mapOf(roleRef);
      if (name === "cluster-admin") return { rules: [EVERYTHING] };
      return ofKind("ClusterRole").find(({ metadata }) => metadata.name === name);
    });
  const rules = roles.flatMap((role) => listOf(role?.rules).map(mapOf));
  return {
    verbs: ["create", "get", "patch", "update"].filter(
      (verb) => !rules.some((rule) => allows(rule, verb, crd)),
    ),
    unsure: roles.some((role) => role === undefined || role.aggregationRule !== undefined),
  };
}

function covers(subject: JsonMap, { name, namespace }: ServiceAccount): boolean {
  if (subject.kind === "ServiceAccount") return subject.name === name && subject.namespace === namespace;
  if (subject.kind === "User") return subject.name === `system:serviceaccount:${namespace}:${name}`;
  const groups = ["system:authenticated", "system:serviceaccounts", `system:serviceaccounts:${namespace}`];
  return groups.some((group) => group === subject.name);
}

function allows(rule: JsonMap, verb: string, crd: string): boolean {
  const has = (list: Json | undefined, item: string) =>
    listOf(list).some((one) => one === item || one === "*");
  const names = listOf(rule.resourceNames);
  return (
    has(rule.apiGroups, "apiextensions.k8s.io") &&
    has(rule.resources, "customresourcedefinitions") &&
    has(rule.verbs, verb) &&
    // A request to create has no name in its path, so a rule with names never matches one.
    (names.length === 0 || (verb !== "create" && names.includes(crd)))
  );
}
