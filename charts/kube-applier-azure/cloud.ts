import * as f from "fleetc";
import { cosmosDatabase, manifestsContainer } from "./names.js";
import type { Values } from "./values.js";

/** Cosmos DB's built-in data roles. */
const DEFINITIONS = {
  read: "00000000-0000-0000-0000-000000000001",
  write: "00000000-0000-0000-0000-000000000002",
};

export const cloud: f.CloudDeclaration<Values> = (_, { azure }, cloud) => {
  const account = cloud.setting("azure.cosmos.account");
  const group = cloud.setting("azure.cosmos.resourceGroup");
  const database = cosmosDatabase(account);
  const name = manifestsContainer(cloud.setting("azure.stamp"));
  const inAccount = { resource_group_name: group, account_name: account };

  const own = cloud.stack("10-kube-applier-cosmos", {
    account: "azure.subscriptionId",
    namedAfter: "azure.stamp",
  });
  const container = own.add("azurerm_cosmosdb_sql_container", "manifests", {
    name,
    ...inAccount,
    database_name: database,
    partition_key_paths: ["/partitionKey"],
    partition_key_kind: "Hash",
    partition_key_version: 2,
    // Documents live forever, unless they set a time to live of their own.
    default_ttl: -1,
    autoscale_settings: { max_throughput: azure?.cosmos?.maxThroughput ?? 1000 },
  });

  // Were a grant on another container in this cluster's stack, removing the cluster would revoke it for all.
  const shared = cloud.stack(`20-cosmos-grants-${account.replace(/-+/g, "-")}`, {
    account: "azure.subscriptionId",
    shared: true,
  });
  const accountId = `/subscriptions/${own.account}/resourceGroups/${group}/providers/Microsoft.DocumentDB/databaseAccounts/${account}`;
  const granted = new Set<string>();
  const grant = (id: string, target: string, access: keyof typeof DEFINITIONS) => {
    const principal = /^[0-9a-f-]+$/i.test(id) ? id.toLowerCase() : id;
    const scope = `dbs/${database}/colls/${target}`;
    const guid = f.stableGuid(`${account}/${scope}/${principal}/${access}`);
    if (granted.has(guid)) return;
    granted.add(guid);
    const label = `${access}_${target.replace(/\W/g, "_")}_${guid.slice(0, 8)}`;
    (target === name ? own : shared).add("azurerm_cosmosdb_sql_role_assignment", label, {
      name: guid,
      ...inAccount,
      principal_id: principal,
      role_definition_id: `${accountId}/sqlRoleDefinitions/${DEFINITIONS[access]}`,
      scope: `${accountId}/${scope}`,
      depends_on: target === name ? [container.address] : undefined,
    });
  };

  grant(cloud.setting("azure.kubeApplierIdentity.principalId"), name, "write");
  for (const { principalId, containers } of Object.values(azure?.cosmos?.grants ?? {})) {
    for (const [target, access] of Object.entries(containers))
      grant(principalId, target === "self" ? name : target, access);
  }
};
