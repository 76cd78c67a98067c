import { isDeepStrictEqual } from "node:util";
import { isList, isMap, own, type Json, type JsonMap } from "../../base/json.js";
import { groupBy } from "../../base/memo.js";
import { listSome } from "../../base/text.js";
import { listOf, mapOf, textOf } from "../../kubernetes/fields.js";
import { matchesAction, matchesPattern } from "../../terraform/policy.js";

interface Grant {
  readonly action: string;
  readonly resource: string;
  readonly principal: string;
  readonly condition: JsonMap;
}

const strings = (value: Json | undefined): string[] =>
  typeof value === "object" && value !== null
    ? Object.values<Json>(value).flatMap(strings)
    : value === undefined
      ? []
      : [String(value)];

/** The statements of every policy in a resource, wherever its arguments hold one. */
function statementsIn(value: Json | undefined): JsonMap[] {
  if (isMap(value) && value.Statement !== undefined) return listOf(value.Statement).map(mapOf);
  return isMap(value) || isList(value) ? Object.values<Json>(value).flatMap(statementsIn) : [];
}

function grantsOf(statement: JsonMap): Grant[] {
  const each = (key: string) => {
    const excluded = strings(statement[`Not${key}`]);
    if (excluded.length > 0) return [`all but ${excluded.join(", ")}`];
    return statement[key] === undefined ? [""] : strings(statement[key]);
  };
  const condition = mapOf(statement.Condition);
  return each("Action").flatMap((action) =>
    each("Resource").flatMap((resource) =>
      each("Principal").map((principal) => ({ action, resource, principal, condition })),
    ),
  );
}

/** What a `Not…` key leaves is compared as text, since a wider pattern there means less. */
function includes(wide: string, narrow: string, matches = matchesPattern): boolean {
  return wide.startsWith("all but ") ? wide === narrow : matches(wide, narrow);
}

/** Whether `narrow` makes every demand that `wide` does. Fewer choices of a value demand more. */
function demandsAll(narrow: JsonMap, wide: JsonMap): boolean {
  return Object.entries(wide).every(([operator, keys]) =>
    Object.entries(mapOf(keys)).every(([key, value]) => {
      const [choices, allowed] = [strings(own(mapOf(own(narrow, operator)), key)), strings(value)];
      const [some, all] = operator.includes("Not") ? [allowed, choices] : [choices, allowed];
      return choices.length > 0 && some.every((choice) => all.includes(choice));
    }),
  );
}

function reaches(wide: Grant, narrow: Grant): boolean {
  return (
    includes(wide.action, narrow.action, matchesAction) &&
    includes(wide.resource, narrow.resource) &&
    includes(wide.principal, narrow.principal)
  );
}

/** The grants of `these` that `those` do not make. */
function beyond(effect: string, these: Json | undefined, those: Json | undefined): [Grant[], Grant[]] {
  const [wanted = [], held = []] = [these, those].map((resource) =>
    statementsIn(resource)
      .filter(({ Effect }) => Effect === effect)
      .flatMap(grantsOf),
  );
  const covers = (one: Grant, grant: Grant) =>
    reaches(one, grant) && demandsAll(grant.condition, one.condition);
  return [wanted.filter((grant) => !held.some((one) => covers(one, grant))), held];
}

function describe(grants: readonly Grant[]): string {
  const some = (same: readonly Grant[], key: "action" | "resource" | "principal") =>
    listSome([...new Set(same.map((grant) => grant[key]))], key === "action" ? 8 : 2);
  const byService = groupBy(grants, ({ action }) => action.replace(/:.*/, ""));
  return [...byService.values()]
    .map((same) => {
      const [resource, principal] = [some(same, "resource"), some(same, "principal")];
      return `${some(same, "action")}${resource && ` on ${resource}`}${principal && ` to ${principal}`}`;
    })
    .join("; ");
}

/** Resources that grant by existing, and the arguments that say what, and to whom. */
const ASSIGNMENTS = new Map([
  ["aws_iam_role_policy_attachment", ["policy_arn", "role"]],
  ["aws_eks_pod_identity_association", ["role_arn", "cluster_name", "namespace", "service_account"]],
  ["azurerm_cosmosdb_sql_role_assignment", ["role_definition_id", "principal_id", "scope"]],
  ["azurerm_role_assignment", ["role_definition_id", "role_definition_name", "principal_id", "scope"]],
]);

/** What a cloud resource allows that it did not. */
export function* iamGains(
  type: string,
  before: Json | undefined,
  after: Json | undefined,
): Generator<string> {
  const [allowed, held] = beyond("Allow", after, before);
  const loosened = allowed.filter((grant) => held.some((one) => reaches(one, grant)));
  const gained = allowed.filter((grant) => !loosened.includes(grant));
  if (gained.length > 0) yield `now allows ${describe(gained)}`;
  if (loosened.length > 0) yield `now allows ${describe(loosened)} under other conditions`;
  const [denied] = beyond("Deny", before, after);
  if (denied.length > 0) yield `no longer denies ${describe(denied)}`;

  if (!isMap(after)) return;
  const terms = (ASSIGNMENTS.get(type) ?? []).filter((key) => after[key] !== undefined);
  const changed = terms.filter((key) => !isDeepStrictEqual(mapOf(before)[key], after[key]));
  if (changed.length > 0)
    yield `now grants a role, with ${changed.map((key) => `${key} ${textOf(after[key]) ?? ""}`).join(", ")}`;
  // The same policy on another role or resource is a new grant.
  const holder = ["role", "resource_arn", "queue_url", "arn"].find(
    (key) => isMap(before) && !isDeepStrictEqual(before[key], after[key]),
  );
  if (holder && held.length > 0) yield `now applies to ${textOf(after[holder]) ?? `another ${holder}`}`;
}
