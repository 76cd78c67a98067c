import { valueAt, type JsonMap } from "../../base/json.js";
import { groupBy } from "../../base/memo.js";
import { withStandIns } from "../../config/stand-ins.js";
import { mapOf, textOf } from "../../kubernetes/fields.js";
import type { Manifest } from "../../kubernetes/manifest.js";
import type { App } from "../../model/app.js";
import type { Cluster } from "../../model/cluster.js";
import type { Finding } from "../../model/finding.js";
import { appsByCluster, type Fleet } from "../../model/fleet.js";
import { everythingCreated } from "../../terraform/inventory.js";
import { coversAction, matchesPattern, policyOf, textsIn } from "../../terraform/policy.js";
import { withoutStandIns, workloadsOf, type Workload } from "../../terraform/rendered.js";
import type { FleetRule, OnCluster } from "../rule.js";
import { associationsOf, type Association } from "../shared/stacks.js";

export const identityMismatch: FleetRule = {
  id: "identity-mismatch",
  severity: "error",
  summary:
    "A Pod Identity association or its role's trust names no rendered ServiceAccount, or no ServiceAccount has the Azure identity that a stack grants access to.",
  reason: "The pod starts with no credentials, or with ones that reach nothing.",
  remedy: "Declare the role with podIdentity() and cloud.serviceAccount(), which follow the rendered pods.",

  *checkFleet(fleet) {
    for (const association of associationsOf(fleet)) {
      const { app } = association.resource.scope.stack;
      const finding =
        strayAssociation(association, appsByCluster(fleet).get(app.cluster) ?? []) ?? distrust(association);
      if (finding === undefined) continue;
      const [workload] = workloadsOf(app);
      const at = workload && app.blame(workload.object, [...workload.pod.spec.path, "serviceAccountName"]);
      const message = `${app.name}: ${withoutStandIns(finding.message, app)}`;
      yield { ...finding, message, at: at ?? app.at, cluster: app.cluster.id, app: app.name };
    }
    yield* azureFindings(fleet);
  },
};

const serviceAccountsOf = (app: App) => app.objects.filter(({ kind }) => kind === "ServiceAccount");

/** A ServiceAccount that pods run as is as good as a rendered one: the user has said that it is made elsewhere. */
function strayAssociation(association: Association, apps: readonly App[]): Finding | undefined {
  const { resource, namespace, serviceAccount, workloads } = association;
  if (workloads.length > 0) return undefined;
  const namesIn = (app: App) =>
    serviceAccountsOf(app).map(({ metadata }) => `${metadata.namespace ?? app.namespace}/${metadata.name}`);
  const wanted = `${namespace}/${serviceAccount}`;
  if (apps.flatMap(namesIn).includes(wanted)) return undefined;

  const runsAs = workloadsOf(resource.scope.stack.app)[0]?.runsAs;
  const instead = runsAs ? `the pods run as ${runsAs.namespace}/${runsAs.name}` : "nothing renders it";
  return {
    message: `the Pod Identity association names the ServiceAccount ${wanted}, but ${instead}`,
    unsure: !runsAs,
  };
}

function distrust({
  resource,
  role,
  eksCluster,
  namespace,
  serviceAccount,
}: Association): Finding | undefined {
  if (role === undefined) return undefined;
  const trust = policyOf(role.resource.scope, role.resource.args.assume_role_policy);
  const tags = Object.entries({
    "aws:RequestTag/eks-cluster-arn": resource.scope.arn("eks", `cluster/${eksCluster}`),
    "aws:RequestTag/eks-cluster-name": eksCluster,
    "aws:RequestTag/kubernetes-namespace": namespace,
    "aws:RequestTag/kubernetes-service-account": serviceAccount,
  });
  const holds = (tests: JsonMap) =>
    tags.every(
      ([key, tag]) =>
        tests[key] === undefined || textsIn(trust, tests[key]).some((one) => matchesPattern(one, tag)),
    );
  const admitting = trust.statements.filter(
    ({ Effect, Principal, Condition }) =>
      Effect === "Allow" &&
      textsIn(trust, mapOf(Principal).Service).includes("pods.eks.amazonaws.com") &&
      ["StringEquals", "StringLike", "ArnEquals", "ArnLike"].every((operator) =>
        holds(mapOf(mapOf(Condition)[operator])),
      ),
  );
  const lacking = ["sts:AssumeRole", "sts:TagSession"].find(
    (action) => !admitting.some((one) => coversAction(one, action)),
  );
  if (lacking === undefined) return undefined;
  return {
    message: `the trust of the role ${role.name} does not allow ${lacking} to ${namespace}/${serviceAccount} on ${eksCluster}`,
  };
}

/** An app's stack gives a role to one of the cluster's identities, and its pods sign in as another. */
function* azureFindings(fleet: Fleet): Generator<Finding<OnCluster>> {
  const grants = [...everythingCreated(fleet)].filter(
    ({ type, args }) => /^azurerm_\w*role_assignment$/.test(type) && args.principal_id,
  );
  for (const [app, assignments] of groupBy(grants, ({ scope }) => scope.stack.app)) {
    const { cluster } = app;
    const account = workloadsOf(app)
      .map(serviceAccountOf)
      .find((one) => guidAt(one, CLIENT_ID));
    if (account === undefined) continue;
    const differs = (path: readonly string[], what: string, setting: string): Finding<OnCluster> => ({
      message: `${app.name}: the ${what} of the ServiceAccount ${account.metadata.name} is not ${setting}, so the pods lack the roles that the stacks grant`,
      remedy: `Remove the override, and set ${setting} instead.`,
      at: app.blame(account, path) ?? cluster.at,
      cluster: cluster.id,
      app: app.name,
    });

    const principals = assignments.map(({ scope, args }) => scope.read(args.principal_id).toLowerCase());
    const clients = (appsByCluster(fleet).get(cluster) ?? [])
      .flatMap(serviceAccountsOf)
      .map((one) => guidAt(one, CLIENT_ID));
    for (const { setting, clientId, principalId } of azureIdentitiesOf(cluster)) {
      if (principals.includes(principalId) && !clients.includes(clientId))
        yield differs(CLIENT_ID, "client id", `${setting}.clientId`);
    }
    const [tenant, named] = [cluster.settings.azure?.tenantId, guidAt(account, TENANT_ID)];
    if (tenant && named && named !== guidOf(tenant, cluster))
      yield differs(TENANT_ID, "tenant", "azure.tenantId");
  }
}

const CLIENT_ID = ["metadata", "annotations", "azure.workload.identity/client-id"];
const TENANT_ID = ["metadata", "annotations", "azure.workload.identity/tenant-id"];

/** A ServiceAccount names a managed identity by one id, and a role assignment by the other. */
interface AzureIdentity {
  readonly setting: string;
  readonly clientId: string;
  readonly principalId: string;
}

function guidOf(text: string, cluster: Cluster): string {
  return withStandIns(text, cluster).toLowerCase();
}

/** The settings that give both ids of an identity. */
function azureIdentitiesOf(cluster: Cluster): AzureIdentity[] {
  return Object.entries<unknown>({ ...cluster.settings.azure }).flatMap(([key, value]) => {
    const { clientId, principalId }: Partial<AzureIdentity> = typeof value === "object" ? { ...value } : {};
    if (clientId === undefined || principalId === undefined) return [];
    return [
      {
        setting: `azure.${key}`,
        clientId: guidOf(clientId, cluster),
        principalId: guidOf(principalId, cluster),
      },
    ];
  });
}

function guidAt(serviceAccount: Manifest | undefined, path: readonly string[]): string | undefined {
  return textOf(valueAt(serviceAccount, path))?.toLowerCase();
}

function serviceAccountOf({ app, runsAs }: Workload): Manifest | undefined {
  return app.objects.find(
    ({ kind, metadata: { name, namespace = app.namespace } }) =>
      kind === "ServiceAccount" && name === runsAs.name && namespace === runsAs.namespace,
  );
}
