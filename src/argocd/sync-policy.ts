import { valueAt, type JsonMap, type Path } from "../base/json.js";
import { merge } from "../config/merge.js";
import { listOf } from "../kubernetes/fields.js";
import type { Placement } from "../model/app.js";
import { isRemoved } from "../model/layer.js";
import { optionName } from "./annotations.js";

const OPTIONS = ["ServerSideApply=true", "CreateNamespace=true"];

/**
 * A sync keeps its pin and its settings for as long as it retries, and after the last retry that commit is not tried
 * again. These take eight minutes, in which a CRD or webhook that the sync lacked can still come.
 */
export const RETRIES = 10;

export const DEFAULT_SYNC_POLICY = {
  automated: { prune: true, selfHeal: true },
  syncOptions: OPTIONS,
  retry: { limit: RETRIES, refresh: true, backoff: { duration: "5s", factor: 2, maxDuration: "1m" } },
};

/** The defaults, then what the app's objects need, then the cluster's settings, then the app's. An `empty` app has no objects. */
export function syncPolicyOf(placement: Placement, empty: boolean, needed: readonly string[] = []): JsonMap {
  const forCluster = placement.cluster.settings.argocd.syncPolicy;
  const forApp = placement.settings.argocd?.syncPolicy;
  if (!forCluster && !forApp && !empty && needed.length === 0) return DEFAULT_SYNC_POLICY;

  const chosen = merge(merge(DEFAULT_SYNC_POLICY, forCluster ?? {}), forApp ?? {});
  const options = [needed, forCluster?.syncOptions ?? [], forApp?.syncOptions ?? []].reduce(
    overridden,
    OPTIONS,
  );
  // An Argo CD older than 3.1 drops `enabled: false` and syncs, so a manual policy has no `automated` at all.
  const automated = isManual(placement)
    ? null
    : { enabled: null, ...(placement.settings.decommission && { allowEmpty: true, prune: true }) };
  const syncOptions = empty ? options.filter((option) => optionName(option) !== "CreateNamespace") : options;
  return merge(chosen, { automated, syncOptions });
}

export function appliesOnServer({ syncOptions }: JsonMap): boolean {
  return listOf(syncOptions).includes("ServerSideApply=true");
}

/** Under RollingSync, Argo CD 3.4 syncs an app again whenever it drifts, whatever `selfHeal` says. */
export function selfHeals(placement: Placement): boolean {
  if (placement.cluster.settings.argocd.ordered) return !isManual(placement);
  return valueAt(syncPolicyOf(placement, false), ["automated", "selfHeal"]) === true;
}

function overridden(defaults: readonly string[], options: readonly string[]): readonly string[] {
  const named = options.map(optionName);
  return [...defaults.filter((option) => !named.includes(optionName(option))), ...options];
}

/** `automated: null` is how Argo CD's users ask for manual sync. */
export function isManual({
  cluster,
  name,
  settings,
}: Pick<Placement, "cluster" | "name" | "settings">): boolean {
  const path = ["argocd", "syncPolicy", "automated"];
  const enabled = (scope: Path, automated: { readonly enabled?: boolean } | undefined) =>
    isRemoved(cluster.layers, [...scope, ...path]) ? false : automated?.enabled;
  const choice =
    enabled(["apps", name], settings.argocd?.syncPolicy?.automated) ??
    enabled([], cluster.settings.argocd.syncPolicy?.automated);
  return choice === false;
}
