import { valueAt, type JsonMap, type Path } from "../base/json.js";
import { merge } from "../config/merge.js";
import type { Placement } from "../model/app.js";
import { isRemoved } from "../model/layer.js";
import { optionName } from "./annotations.js";

const OPTIONS = ["ServerSideApply=true", "CreateNamespace=true"];

export const DEFAULT_SYNC_POLICY = {
  automated: { prune: true, selfHeal: true },
  syncOptions: OPTIONS,
  // Argo CD gives up on a commit that failed to sync, though the CRD or webhook that it lacked may come later.
  retry: { limit: -1, refresh: true, backoff: { duration: "5s", factor: 2, maxDuration: "1m" } },
};

/** The defaults, then the cluster's settings, then the app's. An `empty` app has no objects, and `needed` are more default options. */
export function syncPolicyOf(placement: Placement, empty: boolean, needed: readonly string[] = []): JsonMap {
  const forCluster = placement.cluster.settings.argocd.syncPolicy;
  const forApp = placement.settings.argocd?.syncPolicy;
  if (!forCluster && !forApp && !empty && needed.length === 0) return DEFAULT_SYNC_POLICY;

  const chosen = merge(merge(DEFAULT_SYNC_POLICY, forCluster ?? {}), forApp ?? {});
  const options = withDefaults(forApp?.syncOptions ?? forCluster?.syncOptions ?? [], [...OPTIONS, ...needed]);
  // An Argo CD older than 3.1 drops `enabled: false` and syncs, so a manual policy has no `automated` at all.
  const automated = isManual(placement)
    ? null
    : {
        enabled: null,
        ...(empty && { allowEmpty: true }),
        ...(placement.settings.decommission && { prune: true }),
      };
  const syncOptions = empty ? options.filter((option) => optionName(option) !== "CreateNamespace") : options;
  return merge(chosen, { automated, syncOptions });
}

/** Under RollingSync, Argo CD 3.4 syncs an app again whenever it drifts, whatever `selfHeal` says. */
export function selfHeals(placement: Placement): boolean {
  if (placement.cluster.settings.argocd.ordered) return !isManual(placement);
  return valueAt(syncPolicyOf(placement, false), ["automated", "selfHeal"]) === true;
}

function withDefaults(options: readonly string[], defaults: readonly string[]): string[] {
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
