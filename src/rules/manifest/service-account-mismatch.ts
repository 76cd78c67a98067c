import type { JsonMap } from "../../base/json.js";
import { byIdentity } from "../../base/memo.js";
import { itemsOf, textOf } from "../../kubernetes/fields.js";
import { podOf } from "../../kubernetes/pods.js";
import { BINDINGS } from "../../kubernetes/rbac.js";
import type { Finding } from "../../model/finding.js";
import { describeSubject, type Origin, type Subject } from "../objects.js";
import type { ManifestRule, OnObject } from "../rule.js";
import { Lookup } from "../shared/lookup.js";
import { lookups } from "../shared/selections.js";

/** The ServiceAccounts that a workload or a binding names. Every namespace has `default`. */
const referencesOf = byIdentity((object: JsonMap) => {
  const spec = podOf(object)?.spec;
  const key = spec?.value.serviceAccountName ? "serviceAccountName" : "serviceAccount";
  const references = spec
    ? [{ name: textOf(spec.value[key]) ?? "", namespace: undefined, path: [...spec.path, key] }]
    : itemsOf({ value: object, path: [] }, "subjects")
        .filter(({ value }) => value.kind === "ServiceAccount")
        .map(({ value, path }) => ({
          name: textOf(value.name) ?? "",
          namespace: value.namespace ? textOf(value.namespace) : undefined,
          path: [...path, "name"],
        }));
  return references.filter(({ name }) => name !== "" && name !== "default");
});

/** The references that lead nowhere, and the accounts to which none leads. */
function resolve(users: readonly Subject[], accounts: readonly Subject[], all: Lookup) {
  const used = new Set<Subject>();
  const dangling = [];
  for (const subject of users) {
    for (const { name, namespace = subject.namespace, path } of referencesOf(subject.object)) {
      const account = all.named(namespace, name);
      if (account) used.add(account);
      else dangling.push({ subject, name, namespace, path });
    }
  }
  const spare = dangling.length > 0 ? accounts.filter((account) => !used.has(account)) : [];
  return { dangling, spare: new Lookup(spare) };
}

const isNeighbour = (a: Origin, b: Origin) => a === b || (a.folder !== undefined && a.folder === b.folder);

export const serviceAccountMismatch: ManifestRule = {
  id: "service-account-mismatch",
  severity: "error",
  summary:
    "A pod or a binding names a ServiceAccount that is not there, while a different one is. It is an error when no pod uses that other one.",
  reason:
    "The workload is accepted but gets no pods, or its pods run without their permissions and cloud identity.",
  remedy: "Use one name in the ServiceAccount, the pod and the bindings.",

  *checkCluster(cluster) {
    const accounts = cluster.ofType("ServiceAccount").filter(({ name }) => name !== "default");
    if (accounts.length === 0) return;
    const all = new Lookup(accounts);
    const { workloads, operated } = lookups(cluster);
    const finding = (
      from: Omit<Finding<OnObject>, "message"> & { name: string },
      other: Subject,
      unsure: boolean,
    ) => {
      const message = `it names the ServiceAccount "${from.name}", which is not there, while ${describeSubject(other.object)} is`;
      return { subject: from.subject, path: from.path, message, unsure };
    };

    const pods = resolve(workloads, accounts, all);
    for (const reference of pods.dangling) {
      const spare = pods.spare.first(reference.namespace);
      const other = spare ?? all.first(reference.namespace);
      // An operator's pods may use the spare account, and another app's spare account is no sign at all.
      const sure =
        spare && isNeighbour(spare.origin, reference.subject.origin) && !operated.first(reference.namespace);
      if (other) yield finding(reference, other, !sure);
    }

    // Bindings often grant rights to other people's accounts, so only an account left unbound is a sign.
    const bindings = resolve(BINDINGS.flatMap(cluster.ofType), accounts, all);
    for (const reference of bindings.dangling) {
      const other =
        bindings.spare.first(reference.namespace) ?? bindings.spare.named(undefined, reference.name);
      const alike = other && (other.name.includes(reference.name) || reference.name.includes(other.name));
      if (other && (alike || other.namespace === reference.namespace)) yield finding(reference, other, true);
    }
  },
};
