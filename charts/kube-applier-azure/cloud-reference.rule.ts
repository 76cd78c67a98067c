import * as f from "fleetc";
import { ASSIGNMENT, CONTAINER, cosmosDatabase, cosmosEndpoint } from "./names.js";
import type { Values } from "./values.js";

const ENDPOINT = /^https:\/\/([a-z0-9-]+)\.documents\.azure\.(?:com|us|cn)(?::443)?\/?$/;

export default f.defineRule<Values>({
  description:
    "The Cosmos DB container that the controller is given exists, and its identity has a role on it.",
  severity: "error",

  check({ apps, cluster, resources, fleet, report }) {
    // Without stacks, the container and the roles are made elsewhere.
    const [own] = resources(CONTAINER);
    if (own === undefined) return;
    const { kubeApplierIdentity: identity, cosmos: { account: ownAccount = "" } = {} } = cluster.azure ?? {};
    // The answer is nearly always in the cluster's own stack, which spares a search of the fleet.
    const isCreated = (type: string, test: (resource: f.StackResource) => boolean) =>
      resources(type).some(test) || fleet.resources(type).some(test);

    for (const app of apps) {
      const { endpoint, databaseName: database, containerName: container } = app.values.cosmosDB;
      const [, account] = ENDPOINT.exec(endpoint) ?? [];
      if (account === undefined) continue;

      const exists = isCreated(
        CONTAINER,
        ({ args }) =>
          args.account_name === account && args.database_name === database && args.name === container,
      );
      // Only the settings say which principal a client id stands for.
      const isKnown = sameGuid(app.values.serviceAccount.workloadIdentityClientId, identity?.clientId);
      const granted =
        isKnown &&
        isCreated(
          ASSIGNMENT,
          ({ args }) =>
            args.account_name === account &&
            sameGuid(args.principal_id, identity?.principalId) &&
            covers(args.scope, database, container),
        );
      // Whoever was granted a role on it knows that it exists.
      if (granted || (exists && !isKnown)) continue;

      const overridden = [
        container !== own.args.name && "containerName",
        endpoint !== cosmosEndpoint(ownAccount) && "endpoint",
        database !== cosmosDatabase(ownAccount) && "databaseName",
      ].find((key) => key !== false);
      const fact = exists ? "on which the pod's identity has no role" : "which no stack creates";
      report(app, {
        path: ["cosmosDB", overridden ?? "containerName"],
        message: `${app.name}: --cosmos-container names the container ${container} of database ${database} in the account ${account}, ${fact}`,
        remedy:
          "Remove the override, and the name follows the fleet. Or change the setting that it is derived from.",
        unsure: !isKnown,
      });
    }
  },
});

function sameGuid(a: unknown, b: string | undefined): boolean {
  return typeof a === "string" && a.toLowerCase() === b?.toLowerCase();
}

/** A role's scope is an account, a database or a container. */
function covers(scope: unknown, database: string, container: string): boolean {
  const [, db = database, collection = container] =
    /\/dbs\/([^/]+)(?:\/colls\/([^/]+))?$/.exec(String(scope)) ?? [];
  return db === database && collection === container;
}
