export const manifestsContainer = (stamp: string) => `Manifests-MC-${stamp}`;

export const managementClusterId = (stamp: string) =>
  `/providers/microsoft.redhatopenshift/stamps/${stamp}/managementclusters/default`;

export const cosmosEndpoint = (account: string) => `https://${account}.documents.azure.com:443/`;

/** An account's one database is named after it. */
export const cosmosDatabase = (account: string) => account;

export const CONTAINER = "azurerm_cosmosdb_sql_container";
export const ASSIGNMENT = "azurerm_cosmosdb_sql_role_assignment";
