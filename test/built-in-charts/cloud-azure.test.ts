import { expect, it } from "vitest";
import { compiled } from "../support/project.js";
import { azureFleet, modulesIn, ofType, podOf, resourcesIn } from "../terraform/stacks.js";

const ACCOUNT =
  "/subscriptions/00000000-0000-4000-8000-000000000000/resourceGroups/fleet-usw3-svc/providers/Microsoft.DocumentDB/databaseAccounts/fleet-usw3";
const SHARED = "azure/westus3/_region/20-cosmos-grants-fleet-usw3";

const grantsIn = (dist) =>
  ofType(resourcesIn(dist), "azurerm_cosmosdb_sql_role_assignment").map((grant) => ({
    ...grant,
    says: [
      grant.stack.split("/")[2],
      grant.principal_id.slice(-4),
      grant.role_definition_id.replace(`${ACCOUNT}/sqlRoleDefinitions/00000000-0000-0000-0000-00000000`, ""),
      grant.scope.replace(`${ACCOUNT}/dbs/fleet-usw3/colls/`, ""),
    ].join(" "),
  }));

it("one stack creates the container that each pod's flags name", async () => {
  const dist = await compiled(azureFleet([1, 2]));
  const containers = ofType(resourcesIn(dist), "azurerm_cosmosdb_sql_container");
  for (const cluster of ["mgmt-1", "mgmt-2"]) {
    const { flags } = podOf(dist, `azure/westus3/${cluster}/kube-applier-azure`, "deployment");
    expect(containers.filter(({ name }) => name === flags["cosmos-container"])).toMatchObject([
      {
        account_name: new URL(flags["cosmos-url"]).hostname.split(".")[0],
        database_name: flags["cosmos-name"],
        partition_key_paths: ["/partitionKey"],
        partition_key_version: 2,
        default_ttl: -1,
      },
    ]);
  }
});

it("every grant is on one container, and a shared container's is made once", async () => {
  const grants = grantsIn(await compiled(azureFleet([1, 2])));
  expect(grants.map(({ says }) => says).sort()).toEqual([
    "_region 5555 0001 Fleet",
    "_region 5555 0002 Resources",
    "mgmt-1 4440 0002 Manifests-MC-1",
    "mgmt-1 5555 0002 Manifests-MC-1",
    "mgmt-2 4441 0002 Manifests-MC-2",
    "mgmt-2 5555 0002 Manifests-MC-2",
  ]);
  expect(new Set(grants.map(({ name }) => name)).size).toBe(6);
  for (const { stack, depends_on } of grants)
    expect(depends_on).toEqual(stack === SHARED ? undefined : ["azurerm_cosmosdb_sql_container.manifests"]);
});

it("removing a cluster changes nothing for the others", async () => {
  const withoutFirst = (region) => ({ ...region, clusters: { "mgmt-2": region.clusters["mgmt-2"] } });
  const before = modulesIn(await compiled(azureFleet([1, 2])));
  const after = modulesIn(await compiled(azureFleet([1, 2], withoutFirst)));
  expect(Object.keys(after).sort()).toEqual([SHARED, "azure/westus3/mgmt-2/10-kube-applier-cosmos"]);
  for (const [stack, module] of Object.entries(after)) expect(module).toEqual(before[stack]);
});
