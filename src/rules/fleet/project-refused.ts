import { firstPhaseOf } from "../../argocd/annotations.js";
import { listThatRefuses, mayPermitNamespace, permitsRepository } from "../../argocd/app-project.js";
import { ARGOCD_API, argoCdNamespace, IN_CLUSTER } from "../../argocd/names.js";
import { valueAt, type JsonMap, type Path } from "../../base/json.js";
import { byIdentity, groupBy } from "../../base/memo.js";
import { listSome } from "../../base/text.js";
import { isLateBound } from "../../config/placeholders.js";
import { TEXT_STAND_IN } from "../../config/stand-ins.js";
import { listOf, mapOf, namesOf, textOf } from "../../kubernetes/fields.js";
import { describeObject, groupOf, isCrd, type Manifest } from "../../kubernetes/manifest.js";
import { schemasWith, SHIPPED_SCHEMAS, type Schemas } from "../../kubernetes/schemas.js";
import { contentOf, isSecretObject } from "../../kubernetes/secrets.js";
import { argoCdSettingsOf, type App, type Placement } from "../../model/app.js";
import type { Cluster } from "../../model/cluster.js";
import type { Finding } from "../../model/finding.js";
import { appsByCluster, type Fleet } from "../../model/fleet.js";
import { namedCrds } from "../fleet-policy.js";
import type { FleetRule } from "../rule.js";
import { knownProjects, projectLine, rootApplications } from "../shared/app-projects.js";

/** What an Application asks of its project. */
interface Request {
  readonly repositories: readonly string[];
  /** Undefined on a hub, where only the cluster's Secret has it. */
  readonly server: string | undefined;
  readonly namespace: string;
  readonly objects: readonly Manifest[];
  readonly syncPolicy: JsonMap;
}

/** The facts that come from the rest of a cluster. */
interface ClusterContext {
  readonly schemas: Schemas;
  /** The Namespaces that exist without `CreateNamespace=true`. */
  readonly namespaces: ReadonlySet<string>;
  /** Whether Argo CD's settings may add to what a project permits. */
  readonly mayPermitMore: boolean;
}

/** Its message follows "does not permit". */
interface Refusal extends Finding {
  readonly field?: readonly [object: Manifest, path: Path];
}

export const projectRefused: FleetRule = {
  id: "project-refused",
  severity: "error",
  summary:
    "An Application's AppProject does not permit its repository or destination, or the kind or namespace of one of its objects. It is a warning where that depends on the cluster.",
  reason: "Argo CD syncs nothing of such an Application. One forbidden object fails the whole sync.",
  remedy: "Permit it in the AppProject, or set another argocd.project.",

  *checkFleet(fleet) {
    const contextOf = contextsIn(fleet);
    function* check(
      title: string,
      name: string,
      cluster: Cluster,
      request: () => Request,
      app?: Placement | App,
    ) {
      const project = knownProjects(fleet)(cluster).get(name);
      if (project === undefined) return;
      const context = contextOf(cluster);
      for (const { message, remedy, unsure, field } of refusals(project, request(), context)) {
        yield {
          message: `${title}: the AppProject ${name} does not permit ${message}`,
          remedy,
          unsure: unsure === true || context.mayPermitMore,
          at: (field && app && "blame" in app ? app.blame(...field) : undefined) ?? projectLine(cluster, app),
          cluster: cluster.id,
          app: app?.name,
        };
      }
    }

    for (const { app, file } of fleet.delivery.applications) {
      const { project = "default" } = argoCdSettingsOf(app);
      yield* check(app.name, project, app.cluster, () => appRequest(app, mapOf(file.app)), app);
    }
    for (const { title, project, cluster, object } of rootApplications(fleet))
      yield* check(title, project, cluster, () => rootRequest(object));
  },
};

function appRequest(app: Placement | App, file: JsonMap): Request {
  const { git, argocd } = app.cluster.settings;
  const chartRepository = textOf(mapOf(file.chart).repoURL);
  return {
    repositories: [git.repo, chartRepository ?? []].flat().filter((url) => !isLateBound(url)),
    server: argocd.topology === "hub" ? undefined : IN_CLUSTER,
    namespace: app.namespace,
    objects: "objects" in app ? app.objects.filter(firstPhaseOf) : [],
    syncPolicy: mapOf(file.syncPolicy),
  };
}

function rootRequest(root: Manifest): Request {
  return {
    repositories: [textOf(valueAt(root, ["spec", "source", "repoURL"])) ?? ""],
    server: IN_CLUSTER,
    namespace: root.metadata.namespace ?? "",
    objects: [{ apiVersion: ARGOCD_API, kind: "ApplicationSet", metadata: { name: root.metadata.name } }],
    syncPolicy: {},
  };
}

const ALWAYS_THERE = ["default", "kube-system", "kube-public", "kube-node-lease"];

function contextsIn(fleet: Fleet): (cluster: Cluster) => ClusterContext {
  const listedCrds = namedCrds(fleet.project, []);
  return byIdentity((cluster) => {
    const apps = appsByCluster(fleet).get(cluster) ?? [];
    const objects = apps.flatMap((app) => app.objects);
    const unshipped = apps.flatMap(({ crds }) => crds.map(({ definition }) => definition));
    const shipped = objects.filter((object) => namesOf(object).type === "Namespace");
    return {
      schemas: schemasWith([...listedCrds(cluster), ...unshipped, ...objects.filter(isCrd)], SHIPPED_SCHEMAS),
      namespaces: new Set([
        ...ALWAYS_THERE,
        argoCdNamespace(cluster),
        ...shipped.map(({ metadata }) => metadata.name),
      ]),
      mayPermitMore: objects.some(extendsProjects),
    };
  });
}

/** Global projects add to others, and so does a repository or cluster whose Secret names a project. */
function extendsProjects(object: Manifest): boolean {
  if (!isSecretObject(object)) return valueAt(object, ["data", "globalProjects"]) !== undefined;
  const isArgoCds = valueAt(object, ["metadata", "labels", "argocd.argoproj.io/secret-type"]) !== undefined;
  return isArgoCds && contentOf(object).some(([key]) => key === "project");
}

function* refusals(project: JsonMap, request: Request, context: ClusterContext): Generator<Refusal> {
  for (const url of request.repositories) {
    if (!permitsRepository(project, url))
      yield { message: `the repository ${url}`, remedy: "Add it to the project's sourceRepos." };
  }
  yield* namespaceRefusals(project, request, context);
  yield* kindRefusals(project, request, context);
  yield* creationRefusals(project, request, context);
}

function* namespaceRefusals(
  project: JsonMap,
  request: Request,
  { schemas }: ClusterContext,
): Generator<Refusal> {
  const namespaced = request.objects.filter((object) => !schemas.isClusterScoped(namesOf(object).type));
  const byNamespace = groupBy(namespaced, ({ metadata }) => metadata.namespace ?? request.namespace);
  for (const namespace of new Set([request.namespace, ...byNamespace.keys()])) {
    if (TEXT_STAND_IN.test(namespace) || mayPermitNamespace(project, namespace, request.server)) continue;
    const objects = namespace === request.namespace ? [] : (byNamespace.get(namespace) ?? []);
    // The cluster's Secret may give another address for Argo CD's own cluster.
    const dependsOnServer = mayPermitNamespace(project, namespace);
    const isScopeUnknown =
      objects.length > 0 && !objects.some((object) => schemas.kind(namesOf(object).type));
    const server = dependsOnServer ? ` on ${IN_CLUSTER}` : "";
    const users = objects.length > 0 ? `, for ${listSome(objects.map(describeObject))}` : "";
    yield {
      message: `the namespace ${namespace}${server}${users}`,
      remedy: "Add it to the project's destinations.",
      unsure: dependsOnServer || isScopeUnknown,
      field: objects[0] && [objects[0], ["metadata", "namespace"]],
    };
  }
}

function* kindRefusals(
  project: JsonMap,
  { objects }: Request,
  { schemas }: ClusterContext,
): Generator<Refusal> {
  const refused = objects.flatMap((object) => {
    const resource = { group: groupOf(object.apiVersion), kind: object.kind, name: object.metadata.name };
    // Most custom resources are namespaced.
    const namespaced = schemas.kind(namesOf(object).type)?.namespaced;
    const list = listThatRefuses(project, { ...resource, namespaced: namespaced ?? true });
    const unsure = namespaced === undefined && !listThatRefuses(project, { ...resource, namespaced: false });
    return list === undefined ? [] : [{ ...resource, object, list, unsure }];
  });
  for (const same of groupBy(refused, ({ object }) => namesOf(object).type).values()) {
    const [first] = same;
    if (first === undefined) continue;
    const { group, kind, list, unsure } = first;
    yield {
      message: listSome(same.map(({ object }) => describeObject(object))),
      remedy: `${howToPermit(list, group, kind)}, or set another argocd.project.`,
      unsure,
      field: [first.object, ["kind"]],
    };
  }
}

function howToPermit(list: string, group: string, kind: string): string {
  const item = `{group: "${group}", kind: ${kind}}`;
  return list.endsWith("Whitelist")
    ? `Add ${item} to the project's ${list}`
    : `Take ${item} out of the project's ${list}`;
}

/** Argo CD applies the app's Namespace if it is missing, and at every sync if it manages its metadata. */
function* creationRefusals(
  project: JsonMap,
  request: Request,
  { namespaces }: ClusterContext,
): Generator<Refusal> {
  const { namespace, syncPolicy, objects } = request;
  if (!listOf(syncPolicy.syncOptions).includes("CreateNamespace=true")) return;
  if (objects.some(({ kind, metadata }) => kind === "Namespace" && metadata.name === namespace)) return;
  const isManaged = syncPolicy.managedNamespaceMetadata !== undefined;
  const list = listThatRefuses(project, { group: "", kind: "Namespace", name: namespace, namespaced: false });
  if (list === undefined || (namespaces.has(namespace) && !isManaged)) return;
  yield {
    message: `the Namespace ${namespace}, which CreateNamespace=true applies${isManaged ? "" : " if it is missing"}`,
    remedy: `${howToPermit(list, "", "Namespace")}. If something else creates the namespace, set the sync option CreateNamespace=false.`,
    unsure: !isManaged,
  };
}
