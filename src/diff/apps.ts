import { DEFAULT_SYNC_POLICY } from "../argocd/sync-policy.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import type { Area, Scope } from "../model/layout.js";
import type { Sides } from "../model/output.js";
import { storedApp, type AppState } from "../stored/apps.js";
import type { Pair, Place, Risk } from "./differences.js";

/** The areas that hold what Argo CD reads of an app. */
export const APP_AREAS = ["manifests", "values", "argocd"] as const;

export interface AppPair {
  readonly scope: (area: Area) => Scope;
  readonly before?: AppState;
  readonly after?: AppState;
}

export function appPair(sides: Sides, { target, app }: Scope): AppPair {
  const scope = (area: Area) => ({ area, target, app });
  return {
    scope,
    before: storedApp(sides.before, scope("argocd")),
    after: storedApp(sides.after, scope("argocd")),
  };
}

export const syncPolicyOf = (state: AppState | undefined) =>
  state?.settings.syncPolicy ?? DEFAULT_SYNC_POLICY;

export const syncOptionsOf = (state: AppState | undefined) => listOf(mapOf(syncPolicyOf(state)).syncOptions);

/** Whether its Application goes, and leaves its objects behind. */
export function isOrphaned({ before, after }: AppPair): boolean {
  if (before === undefined || after !== undefined) return false;
  return before.settings.decommission !== true && listOf(before.settings.finalizers).length === 0;
}

/** `pairs` are all the objects that the app has on either side. */
export function emptiedRisks(pair: AppPair, pairs: readonly Pair[]): Risk[] {
  const stays = pair.after !== undefined && pair.after.settings.decommission !== true;
  if (!stays || pairs.length === 0 || pairs.some(({ after }) => after !== undefined)) return [];
  const message = `renders no objects any more, and had ${pairs.length}. Correct its values, or set decommission: true, without which Argo CD refuses to empty an app`;
  return [{ ...applicationPlace(pair), id: "emptied", message, refused: true }];
}

export function applicationPlace({ scope }: AppPair): Place {
  return { ...scope("argocd"), object: `Application ${scope("argocd").app}` };
}

export function applicationRisks(pair: AppPair): Risk[] {
  const place = applicationPlace(pair);
  const [was, is] = [mapOf(pair.before?.settings), mapOf(pair.after?.settings)];
  if (pair.before === undefined || was.decommission === true || isOrphaned(pair)) return [];

  const removed = (message: string, refused = false): Risk[] => [
    { ...place, id: "removed", message, refused },
  ];
  if (pair.after === undefined) return removed("is removed, and Argo CD deletes its objects with it");
  if (is.decommission === true) return removed("is decommissioned, so Argo CD deletes its objects");
  const [oldName, newName] = [textOf(was.application), textOf(is.application)];
  if (oldName === undefined || newName === undefined || oldName === newName) return [];
  const cascades = listOf(was.finalizers).length > 0;
  const objects = cascades ? ", with its objects" : "";
  return removed(`is renamed from ${oldName} to ${newName}: Argo CD deletes the old one${objects}`, cascades);
}
