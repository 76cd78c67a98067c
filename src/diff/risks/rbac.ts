import { isDeepStrictEqual } from "node:util";
import { valueAt, type Json, type JsonMap } from "../../base/json.js";
import { groupBy } from "../../base/memo.js";
import { listSome } from "../../base/text.js";
import { listOf, mapOf, textOf, typeOf } from "../../kubernetes/fields.js";
import { isPermitted, permissionsOf, type Permission } from "../../kubernetes/rbac.js";
import type { ObjectRisk } from "../differences.js";

function describe({ group, resource, name }: Permission): string {
  return `${resource}${group ? `.${group}` : ""}${name === undefined ? "" : ` named ${name}`}`;
}

function* roleGains(before: JsonMap | undefined, after: JsonMap): Generator<string> {
  const held = permissionsOf(before);
  const gained = permissionsOf(after).filter((wanted) => !isPermitted(wanted, held));
  const verbsOf = ([, same]: [string, Permission[]]) => [...new Set(same.map(({ verb }) => verb))].join(", ");
  const grants = [...groupBy(groupBy(gained, describe), verbsOf)].map(
    ([verbs, on]) => `${verbs} on ${listSome(on.map(([resource]) => resource))}`,
  );
  if (grants.length > 0) yield `now allows ${grants.join("; ")}`;

  const selectors = (role?: JsonMap) => listOf(valueAt(role, ["aggregationRule", "clusterRoleSelectors"]));
  if (selectors(after).some((one) => !selectors(before).some((old) => isDeepStrictEqual(old, one))))
    yield "now takes in the rules of other roles";
  const labels = (role?: JsonMap) => mapOf(valueAt(role, ["metadata", "labels"]));
  for (const [label, value] of Object.entries(labels(after))) {
    const [, role] = /\/aggregate-to-(.+)/.exec(label) ?? [];
    if (role && value === "true" && labels(before)[label] !== value) yield `now adds its rules to ${role}`;
  }
}

function* bindingGains(before: JsonMap | undefined, after: JsonMap): Generator<string> {
  const named = (value: Json | undefined) => {
    const [kind, namespace, name] = ["kind", "namespace", "name"].map((key) => textOf(mapOf(value)[key]));
    return `${kind ?? ""} ${namespace ? `${namespace}/` : ""}${name ?? ""}`;
  };
  const role = named(after.roleRef);
  const held = named(before?.roleRef) === role ? listOf(before?.subjects).map(named) : [];
  const gained = listOf(after.subjects)
    .map(named)
    .filter((subject) => !held.includes(subject));
  if (gained.length > 0) yield `now grants ${role} to ${listSome(gained)}`;
}

/** What a role or a binding allows that it did not. */
export function rbacGains(before: JsonMap | undefined, after: JsonMap): ObjectRisk[] {
  const match = /^(?:Cluster)?Role(Binding)?\.rbac\.authorization\.k8s\.io$/.exec(typeOf(after));
  if (!match) return [];
  const gains = match[1] ? bindingGains(before, after) : roleGains(before, after);
  return [...gains].map((message) => ({ id: "rbac-widened", message }));
}
