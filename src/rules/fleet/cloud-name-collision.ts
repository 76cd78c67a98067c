import { ASSOCIATION, created, KINDS, nameOf, type Created } from "../../terraform/inventory.js";
import { withoutStandIns } from "../../terraform/rendered.js";
import type { FleetRule } from "../rule.js";
import { findingIn } from "../shared/stacks.js";

export const cloudNameCollision: FleetRule = {
  id: "cloud-name-collision",
  severity: "error",
  summary: "Two stacks create one name in one account.",
  reason:
    "The second apply fails, or takes the resource over, and removing either cluster then breaks the other.",
  remedy: "Rename one of the clusters, or give it an account of its own.",

  links: (region) => ({
    claims: [...KINDS.keys()].flatMap((type) =>
      created(region, type).flatMap((resource) => keyOf(resource) ?? []),
    ),
  }),

  *checkFleet(fleet) {
    // Two clusters that share one name share many. The first says it all.
    const reported = new Set<string>();
    for (const [type, { noun }] of KINDS) {
      const owners = new Map<string, Created>();
      for (const resource of created(fleet, type)) {
        const key = keyOf(resource);
        if (key === undefined) continue;
        const first = owners.get(key)?.scope.stack;
        if (first === undefined) {
          owners.set(key, resource);
          continue;
        }
        const { stack } = resource.scope;
        const pair = [first, stack].map(({ app }) => `${app.cluster.id}/${app.name}`).join(" ");
        if (reported.has(pair)) continue;
        reported.add(pair);
        const who = first === stack ? `${stack.id} twice creates` : `${first.id} and ${stack.id} both create`;
        const message = `${who} the ${noun} ${uniqueNameOf(resource)} in ${placeOf(resource)}`;
        yield findingIn(resource.scope, withoutStandIns(message, stack.app), remedyFor(resource));
      }
    }
  },
};

const isIam = (type: string) => type.startsWith("aws_iam_");

/** Equal for two resources that collide. */
function keyOf(resource: Created): string | undefined {
  const { type } = resource;
  const name = uniqueNameOf(resource);
  return name === "" ? undefined : `${type} ${placeOf(resource)}/${isIam(type) ? name.toLowerCase() : name}`;
}

/** Empty when the provider makes it up. */
function uniqueNameOf(resource: Created): string {
  const { type, scope, args } = resource;
  if (type !== ASSOCIATION) return nameOf(resource);
  return [args.cluster_name, args.namespace, args.service_account].map(scope.read).join("/");
}

/** Where the name must be unique. */
function placeOf({ type, scope }: Created): string {
  return `account ${scope.account}${isIam(type) ? "" : ` in ${scope.stack.app.cluster.region}`}`;
}

function remedyFor({ type, scope }: Created): string | undefined {
  const { namedAfter } = scope.stack;
  if (type === ASSOCIATION)
    return "Give each cluster its own aws.eksClusterName, and each app its own ServiceAccount.";
  if (namedAfter !== undefined) return `Give each cluster its own ${namedAfter}.`;
  return isIam(type)
    ? `IAM names hold across regions, whatever their case. ${cloudNameCollision.remedy}`
    : undefined;
}
