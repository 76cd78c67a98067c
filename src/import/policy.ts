// An Application's own settings, as `argocd` for its cluster and for its entry.
import { optionName } from "../argocd/annotations.js";
import { isManual, RETRIES } from "../argocd/sync-policy.js";
import { STEP_LABEL } from "../argocd/template.js";
import { isMap, valueAt, type Json, type Path } from "../base/json.js";
import { isMajority, largestGroup } from "../base/votes.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import type { Cluster } from "../model/cluster.js";
import type { ExportedApplication } from "./export.js";
import { leavesIn, type Leaf } from "./leaves.js";

/** One of an Application's settings, beside fleetc's default. It has no value where that would have no effect. */
interface PolicySetting {
  readonly path: Path;
  readonly value: Json | undefined;
  readonly fallback: Json;
}

/** What programs note on an Application for themselves, and what fleetc sets anew. */
const BOOKKEEPING =
  /^(?:kubectl\.kubernetes\.io\/|notified\.|app\.kubernetes\.io\/instance$|argocd\.argoproj\.io\/(?:instance|tracking-id|installation-id|refresh|hydrate|manifest-generate-paths)$)/;

/** The labels and annotations that a team gave an Application. */
export function metadataLeaves({ object }: ExportedApplication): Leaf[] {
  return ["labels", "annotations"]
    .flatMap((key) => leavesIn(mapOf(object.metadata[key]), ["argocd", key]))
    .filter(({ path }) => path[2] !== STEP_LABEL && !BOOKKEEPING.test(String(path[2])));
}

const samePath = (a: Pick<Leaf, "path">) => (b: Pick<Leaf, "path">) =>
  a.path.join("\n") === b.path.join("\n");

/** What most of a cluster's Applications say is said once, for the cluster. */
export function usualPolicy(applications: readonly ExportedApplication[]): Leaf[] {
  const policies = applications.map(policyOf);
  const settings = (policies[0] ?? []).map(({ path, fallback }, index) => {
    const values = policies.map((policy) => policy[index]?.value).filter((value) => value !== undefined);
    const agreeing = largestGroup(values, (value) => value);
    // fleetc's root is in the cluster's project. One that only some Applications use is unlikely to permit it.
    const isUsual =
      path[1] === "project" ? agreeing.length === values.length : isMajority(agreeing.length, values.length);
    return { path, fallback, value: isUsual ? (agreeing[0] ?? fallback) : fallback };
  });
  const [first = [], ...others] = applications.map(metadataLeaves);
  const isShared = (leaf: Leaf) =>
    others.every((leaves) => leaves.find(samePath(leaf))?.value === leaf.value);
  return [...settings, ...(others.length > 0 ? first.filter(isShared) : [])];
}

/** The same for a cluster that config/ has already. */
export function configuredPolicy(cluster: Cluster, sample: ExportedApplication): Leaf[] {
  const { argocd } = cluster.settings;
  const isAutomated = !isManual({ cluster, name: "", settings: {} });
  const settings = policyOf(sample).map(({ path, fallback }) => ({
    path,
    value: path.at(-1) === "enabled" ? isAutomated : (valueAt({ argocd }, path) ?? fallback),
  }));
  return [
    ...settings,
    ...leavesIn({ ...argocd.labels }, ["argocd", "labels"]),
    ...leavesIn({ ...argocd.annotations }, ["argocd", "annotations"]),
  ];
}

/** An Application's settings, each with what it would inherit from the cluster's `usual` ones. */
export function ownPolicy(application: ExportedApplication, usual: readonly Leaf[]): Leaf[] {
  const namespaceMetadata = ["syncPolicy", "managedNamespaceMetadata"];
  const own = [
    ...policyOf(application).flatMap(({ path, value }) => (value === undefined ? [] : [{ path, value }])),
    ...metadataLeaves(application),
    ...leavesIn(mapOf(valueAt(application.spec, namespaceMetadata)), ["argocd", ...namespaceMetadata]),
  ];
  const unwanted = usual.filter(
    (leaf) => /^(?:labels|annotations)$/.test(String(leaf.path[1])) && !own.some(samePath(leaf)),
  );
  return [
    ...own.map((leaf) => {
      const fallback = usual.find(samePath(leaf))?.value;
      const value = leaf.path.at(-1) === "syncOptions" ? withOthersUndone(leaf.value, fallback) : leaf.value;
      return { ...leaf, value, fallback };
    }),
    ...unwanted.map(({ path }) => ({ path, value: null })),
  ];
}

/** Where the Application is silent, Argo CD's own default holds. */
function policyOf({ spec }: ExportedApplication): PolicySetting[] {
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
    setting("syncPolicy.retry.limit", limit, RETRIES),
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

/** What an option is unless it is stated, where that is not `false`. */
const UNSTATED = new Map([
  ...[...ASSUMED, "Prune", "Delete", "Validate", "ClientSideApplyMigration"].map(
    (name) => [name, "true"] as const,
  ),
  ["PrunePropagationPolicy", "foreground"],
]);

/** An app's options merge with its cluster's, so it has to undo those that it lacks. */
function withOthersUndone(own: Json, inherited: Json | undefined): Json {
  const namesIn = (options: Json | undefined) =>
    listOf(options).map((option) => optionName(textOf(option) ?? ""));
  const lacking = namesIn(inherited).filter((name) => !namesIn(own).includes(name));
  return [...listOf(own), ...lacking.map((name) => `${name}=${UNSTATED.get(name) ?? "false"}`)];
}
