// What config must come to on one cluster, before it is spread over layers.
import { isDeepStrictEqual } from "node:util";
import { optionName } from "../argocd/annotations.js";
import { applicationNameOn } from "../argocd/names.js";
import { isMap, valueAt, withoutField, type Json, type JsonMap, type Path } from "../base/json.js";
import { unreadValues } from "../helm/unread-values.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import { mostCommon, type ImportedApplication, type ImportedCluster } from "./applications.js";
import type { ImportedSource } from "./source.js";

/** A value that no layer splits further. `fallback` is what it comes to when no layer sets it. */
export interface Leaf {
  readonly path: Path;
  readonly value: Json;
  readonly fallback?: Json;
}

export interface ClusterSettings {
  readonly cluster: ImportedCluster;
  /** The Application behind each entry of `apps`. An entry for a later source has none. */
  readonly apps: ReadonlyMap<string, ImportedApplication | undefined>;
  readonly leaves: readonly Leaf[];
  /** The values that were left out, since their chart never reads them. */
  readonly unread: number;
}

function leavesOf(value: Json, path: Path): Leaf[] {
  const entries = isMap(value) ? Object.entries(value) : [];
  return entries.length > 0
    ? entries.flatMap(([key, child]) => leavesOf(child, [...path, key]))
    : [{ path, value }];
}

const leavesIn = (map: JsonMap, path: Path) => (Object.keys(map).length > 0 ? leavesOf(map, path) : []);

/** `needsHelm` has `<cluster id>/<app>` for each app whose chart cannot be rendered ahead. */
export function settingsOf(cluster: ImportedCluster, needsHelm: ReadonlySet<string>): ClusterSettings {
  const global = sharedGlobal(cluster);
  const policies = new Map(cluster.applications.map((one) => [one, policyOf(one)]));
  const usual = usualPolicy([...policies.values()]);
  const leaves = [...clusterLeaves(cluster), ...global, ...usual];

  const apps = new Map<string, ImportedApplication | undefined>();
  let unread = 0;
  for (const [application, policy] of policies) {
    const key = keyFor(application, cluster, apps);
    leaves.push(...ownPolicy(application, policy, usual).map((leaf) => under(["apps", key], leaf)));
    for (const [index, source] of application.sources.entries()) {
      const name = index === 0 ? key : unused(`${key.slice(0, 50)}-${index + 1}`, cluster, apps);
      apps.set(name, index === 0 ? application : undefined);
      const { values, left } = ownValues(source, global);
      unread += left;
      const delivery = needsHelm.has(`${cluster.id}/${name}`) ? "helm" : "rendered";
      leaves.push(
        ...leavesOf(entryOf(source, name, key, application, cluster), ["apps", name]),
        { path: ["apps", name, "argocd", "delivery"], value: delivery, fallback: "rendered" },
        ...leavesIn(values, ["apps", name, "values"]),
      );
    }
  }
  return { cluster, apps, leaves, unread };
}

const under = (prefix: Path, { path, value }: Leaf): Leaf => ({ path: [...prefix, ...path], value });

const topologyOf = ({ isSpoke }: ImportedCluster) => (isSpoke ? "hub" : "per-cluster");

function clusterLeaves(cluster: ImportedCluster): Leaf[] {
  const { kubeVersion, apiVersions } = cluster.capabilities;
  const kubernetes = {
    ...(kubeVersion && { version: kubeVersion }),
    ...(apiVersions.length > 0 && { apiVersions }),
  };
  return [
    ...leavesIn(kubernetes, ["kubernetes"]),
    { path: ["argocd", "topology"], value: topologyOf(cluster), fallback: "per-cluster" },
    ...leavesIn(selectorOf(cluster), ["argocd", "clusterSelector"]),
  ];
}

/** The entry `name` for one source, but for its values. `whole` is the entry of the Application's first source. */
function entryOf(
  { chart, helm }: ImportedSource,
  name: string,
  whole: string,
  application: ImportedApplication,
  cluster: ImportedCluster,
): JsonMap {
  const isRenamed =
    name === whole && applicationNameOn(name, cluster, topologyOf(cluster)) !== application.name;
  const patches = (helm?.skippedCrds ?? []).map((crd) => ({
    target: { kind: "CustomResourceDefinition", name: crd },
    delete: true,
  }));
  return {
    chart,
    ...(application.namespace !== name && { namespace: application.namespace }),
    ...(helm && helm.releaseName !== name && { releaseName: helm.releaseName }),
    ...(name !== whole && { partOf: whole }),
    ...(isRenamed && { argocd: { name: application.name } }),
    ...(patches.length > 0 && { patches }),
  };
}

/** A source's values without the cluster's `global`, and how many were `left` out since the chart never reads them. */
function ownValues({ helm }: ImportedSource, global: readonly Leaf[]): { values: JsonMap; left: number } {
  if (helm === undefined) return { values: {}, left: 0 };
  const without = (values: Json, fields: readonly { path: Path }[]) =>
    fields.reduce((rest, { path }) => withoutField(rest, path), values);
  const given = without(helm.values, global);
  const unread = unreadValues(helm.files, mapOf(given), helm.values);
  return { values: mapOf(withoutEmptied(without(given, unread), helm.values)), left: unread.length };
}

/** Without the maps that had keys in `original`, and have lost them all. */
function withoutEmptied(value: Json, original: Json | undefined): Json | undefined {
  if (!isMap(value) || Object.keys(mapOf(original)).length === 0) return value;
  const entries = Object.entries(value).flatMap(([key, child]) => {
    const kept = withoutEmptied(child, valueAt(original, [key]));
    return kept === undefined ? [] : [[key, kept] as const];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** What every Helm chart of a cluster gets under `global`. */
function sharedGlobal({ applications }: ImportedCluster): Leaf[] {
  const [first, ...others] = applications.flatMap(({ sources }) =>
    sources.flatMap(({ helm }) => (helm ? [helm.values] : [])),
  );
  if (others.length === 0) return [];
  return leavesIn(mapOf(first?.global), ["global"]).filter(({ path, value }) =>
    others.every((values) => isDeepStrictEqual(valueAt(values, path), value)),
  );
}

/** An Application's name without its cluster's, so that one entry serves many clusters. */
function keyFor(
  { name }: ImportedApplication,
  cluster: ImportedCluster,
  taken: ReadonlyMap<string, unknown>,
): string {
  const own = cluster.isSpoke ? [cluster.name, cluster.region, cluster.environment] : [cluster.name];
  const bare = own.reduce(
    (rest, part) => rest.replace(new RegExp(`^${part}[-.]|[-.]${part}(?=$|[-.])`), ""),
    name,
  );
  // On a cluster's own Argo CD, a word such as "regional" is more likely the app's.
  const wanted = cluster.isSpoke || /\d/.test(cluster.name) ? bare : name;
  const key = wanted.replaceAll(".", "-").slice(0, 50).replace(/-+$/, "");
  return key === name && !taken.has(key) ? key : unused(key, cluster, taken);
}

function unused(
  wanted: string,
  { applications }: ImportedCluster,
  taken: ReadonlyMap<string, unknown>,
): string {
  let key = wanted;
  for (let number = 2; taken.has(key) || applications.some(({ name }) => name === key); number++)
    key = `${wanted.slice(0, 50)}-${number}`;
  return key;
}

/** Labels by which the ApplicationSet finds a Secret that does not spell the cluster's id in the usual three. */
function selectorOf({ labels, environment, region, name }: ImportedCluster): JsonMap {
  if (labels === undefined) return {};
  const usual = Object.entries({ environment, region_deployment: region, cluster_name: name });
  const differing = usual
    .filter(([key, value]) => labels[key] !== value)
    .map(([key]) => [key, labels[key] ?? null] as const);
  const others = Object.entries(labels).filter(
    ([key]) => !key.includes("argoproj.io/") && !usual.some(([known]) => known === key),
  );
  return Object.fromEntries([...differing, ...(labels.cluster_name === undefined ? others : [])]);
}

/** One of an Application's settings, beside fleetc's default. It has no value where that would have no effect. */
interface PolicySetting {
  readonly path: Path;
  readonly value: Json | undefined;
  readonly fallback: Json;
}

/** What most of a cluster's Applications say is said once, for the cluster. */
function usualPolicy(policies: readonly (readonly PolicySetting[])[]): Leaf[] {
  return (policies[0] ?? []).map(({ path, fallback }, index) => {
    const values = policies.map((policy) => policy[index]?.value).filter((value) => value !== undefined);
    // The default takes no line, so it has a vote too.
    return { path, fallback, value: mostCommon([...values, fallback]) ?? fallback };
  });
}

function ownPolicy(
  { spec }: ImportedApplication,
  policy: readonly PolicySetting[],
  usual: readonly Leaf[],
): Leaf[] {
  const unusual = policy.flatMap(({ path, value }, index) =>
    value === undefined || isDeepStrictEqual(value, usual[index]?.value) ? [] : [{ path, value }],
  );
  const metadata = ["syncPolicy", "managedNamespaceMetadata"];
  return [...unusual, ...leavesIn(mapOf(valueAt(spec, metadata)), ["argocd", ...metadata])];
}

/** Where the Application is silent, Argo CD's own default holds. */
function policyOf({ spec }: ImportedApplication): PolicySetting[] {
  const { automated, retry, syncOptions } = mapOf(spec.syncPolicy);
  const isAutomated = isMap(automated) && automated.enabled !== false;
  const { limit = isAutomated && !isMap(retry) ? 5 : 0, refresh = false, backoff } = mapOf(retry);
  const { duration = "5s", factor = 2, maxDuration = "3m" } = mapOf(backoff);

  const setting = (key: string, value: Json | undefined, fallback: Json): PolicySetting => ({
    path: ["argocd", ...key.split(".")],
    value,
    fallback,
  });
  const whenAutomated = (name: string, fallback: boolean) =>
    setting(`syncPolicy.automated.${name}`, isAutomated ? automated[name] === true : undefined, fallback);
  const whenRetrying = (name: string, value: Json, fallback: Json) =>
    setting(`syncPolicy.retry.${name}`, limit === 0 ? undefined : value, fallback);
  return [
    setting("project", spec.project || "default", "default"),
    setting("syncPolicy.automated.enabled", isAutomated, true),
    whenAutomated("prune", true),
    whenAutomated("selfHeal", true),
    whenAutomated("allowEmpty", false),
    setting("syncPolicy.syncOptions", optionsBesideAssumed(syncOptions), []),
    setting("syncPolicy.retry.limit", limit, -1),
    whenRetrying("refresh", refresh, true),
    whenRetrying("backoff.duration", duration, "5s"),
    whenRetrying("backoff.factor", factor, 2),
    whenRetrying("backoff.maxDuration", maxDuration, "1m"),
    setting("ignoreDifferences", spec.ignoreDifferences ?? [], []),
  ];
}

/** fleetc turns these on, and Argo CD does not. */
const ASSUMED = ["ServerSideApply", "CreateNamespace"];

function optionsBesideAssumed(syncOptions: Json | undefined): string[] {
  const options = listOf(syncOptions).flatMap((option) => textOf(option) ?? []);
  const stated = options.map(optionName);
  return [
    ...options.filter((option) => !ASSUMED.some((name) => option === `${name}=true`)),
    ...ASSUMED.filter((name) => !stated.includes(name)).map((name) => `${name}=false`),
  ];
}
