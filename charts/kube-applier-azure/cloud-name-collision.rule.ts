import * as f from "fleetc";
import { ASSIGNMENT, CONTAINER } from "./names.js";

/** Each type, the arguments that together must be unique, and what to do if they are not. */
const UNIQUE = [
  [
    CONTAINER,
    "container",
    ["account_name", "database_name", "name"],
    "Give each cluster its own azure.stamp.",
  ],
  [ASSIGNMENT, "role assignment", ["account_name", "name"], "Grant it in one place only."],
] as const;

const firstOwners = new WeakMap<readonly f.StackResource[], Map<string, f.StackResource>>();

export default f.defineRule({
  description: "No two stacks create the same Cosmos DB container or role assignment.",
  severity: "error",

  check({ cluster, resources, fleet, report }) {
    for (const [type, noun, parts, remedy] of UNIQUE) {
      const keyOf = ({ args }: f.StackResource) => JSON.stringify(parts.map((part) => args[part]));
      const all = fleet.resources(type);
      const owners = firstOwners.get(all) ?? new Map(all.toReversed().map((one) => [keyOf(one), one]));
      firstOwners.set(all, owners);

      const second = resources(type).find((resource) => owners.get(keyOf(resource)) !== resource);
      const first = second && owners.get(keyOf(second));
      if (second === undefined || first === undefined) continue;
      const [name, account] = [second.args.name, second.args.account_name].map(String);
      const who = `${first.stack} of ${first.app.cluster.id} and ${second.stack} of ${cluster.id}`;
      const message = `${who} both create the ${noun} ${name} in the Cosmos DB account ${account}`;
      report(cluster, { path: "azure.stamp", message, remedy });
      // Two clusters that share a container also share its assignments.
      return;
    }
  },
});
