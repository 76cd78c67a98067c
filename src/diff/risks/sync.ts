// What goes wrong because of how Argo CD applies a change.
import { applyMethodOf, firstPhaseOf, isHook } from "../../argocd/annotations.js";
import { DEFAULT_SYNC_POLICY } from "../../argocd/sync-policy.js";
import { isMap, type JsonMap } from "../../base/json.js";
import { groupBy } from "../../base/memo.js";
import { listSome } from "../../base/text.js";
import { CRD, listOf, mapOf, namesOf, textOf, typeOf } from "../../kubernetes/fields.js";
import { at } from "../../kubernetes/immutable.js";
import { contentOf, isSecretObject } from "../../kubernetes/secrets.js";
import type { Sides } from "../../model/output.js";
import type { AppState } from "../../stored/apps.js";
import { appPair, isOrphaned, type AppPair } from "../apps.js";
import type { Change, Differences, DiffWarning, ObjectRisk, Pair, Place, Risk } from "../differences.js";
import { isPruned } from "./objects.js";

const syncPolicyOf = (state: AppState | undefined) => state?.settings.syncPolicy ?? DEFAULT_SYNC_POLICY;

export const syncOptionsOf = (state: AppState | undefined) => listOf(at(syncPolicyOf(state), "syncOptions"));

/**
 * Server-side apply removes only the fields that it set. What the server itself filled into `rollingUpdate` stays,
 * and no other strategy may have that. The tests send each case to a kube-apiserver.
 */
export function strategyRisks({ before, after }: Pair, state: AppState | undefined): ObjectRisk[] {
  if (!isMap(before) || !isMap(after) || isHook(after)) return [];
  if (applyMethodOf(after, syncOptionsOf(state)) !== "server-side") return [];
  const refused = (
    field: string,
    type: string,
    wasFilledIn: (strategy: JsonMap) => boolean,
  ): ObjectRisk[] => {
    if (at(after, `${field}.type`) !== type || !wasFilledIn(mapOf(at(before, field)))) return [];
    const message = `${field}.type cannot become ${type}: the server refuses the update, since it keeps its default rollingUpdate. Annotate it with argocd.argoproj.io/sync-options: Replace=true for one sync`;
    return [{ id: "strategy-refused", message }];
  };
  if (typeOf(after) === "Deployment.apps")
    return refused(
      "spec.strategy",
      "Recreate",
      ({ type, rollingUpdate }) => type !== "Recreate" && rollingUpdate === undefined,
    );
  if (typeOf(after) === "StatefulSet.apps")
    return refused(
      "spec.updateStrategy",
      "OnDelete",
      ({ type, rollingUpdate }) => type === undefined && rollingUpdate === undefined,
    );
  return [];
}

/** The server copies `stringData` into `data`, where no apply owns it. Only replacing the Secret removes such a key. */
export function stringDataWarnings(
  { after: state, scope }: AppPair,
  changed: readonly Pair[],
): DiffWarning[] {
  return changed.flatMap(({ place, before, after }): DiffWarning[] => {
    if (!isSecretObject(before) || !isSecretObject(after) || typeOf(after) !== "Secret") return [];
    if (isHook(after) || applyMethodOf(after, syncOptionsOf(state)) === "replace") return [];
    const kept = new Set(contentOf(after).map(([key]) => key));
    const { name, namespace = textOf(state?.settings.namespace) ?? place.app } = namesOf(after);
    const gone = Object.keys(mapOf(before.stringData)).filter((key) => !kept.has(key));
    return gone.map((key) => {
      const command = `kubectl patch secret ${name} -n ${namespace} -p '${JSON.stringify({ data: { [key]: null } })}'`;
      const message = `${key} leaves the stringData of ${place.object}, but stays on the cluster. After the sync, remove it with: ${command}`;
      return { ...scope("manifests"), id: "key-stays", message };
    });
  });
}

/** `changed` are all the objects that change in the app. */
export function hookWarnings({ before, after, scope }: AppPair, changed: readonly Pair[]): DiffWarning[] {
  const onlyHooks = changed.every((pair) =>
    [pair.before, pair.after].every((side) => !side || isHook(mapOf(side))),
  );
  const waiting = changed.filter((pair) => isMap(pair.after) && firstPhaseOf(pair.after) !== undefined);
  if (!before || !after || !onlyHooks || waiting.length === 0) return [];
  const hooks = listSome(waiting.map(({ place }) => place.object));
  const message = `changes only in hooks, for which Argo CD starts no sync: ${hooks} waits for the next one. Sync it by hand, or change another object too`;
  return [{ ...scope("manifests"), id: "hook-only", message }];
}

/** The risks, with one for each object that leaves an app for another. That explains its removal, and replaces it. */
export function withMoves({ changes, risks }: Differences, sides: Sides): Risk[] {
  const whole = changes.filter(
    ({ area, field, action }) => area === "manifests" && field === "" && action !== "changed",
  );
  const identity = (one: Change) =>
    [one.target, one.object, typeOf(mapOf(one.before ?? one.after))].join("\0");
  const moves = [...groupBy(whole, identity).values()].flatMap((same) => {
    const to = same.find(({ action }) => action === "added");
    return to ? same.filter(({ before, app }) => before && app !== to.app).map((from) => ({ from, to })) : [];
  });
  const placeOf = ({ target, app, object }: Place) => [target, app, object].join("\0");
  const moved = new Set(moves.map(({ from }) => placeOf(from)));

  const deleted = moves.flatMap(({ from, to }): Risk[] => {
    const [object, app] = [mapOf(from.before), appPair(sides, from)];
    const prunes = app.after ? at(syncPolicyOf(app.after), "automated.prune") === true : !isOrphaned(app);
    // Argo CD does not mark a CRD as an app's, and so prunes none.
    if (!prunes || !isPruned(object) || isHook(mapOf(object)) || typeOf(object) === CRD) return [];
    const message = `moves from ${from.app} to ${to.app}, and ${from.app} deletes it if it syncs first. Annotate it with argocd.argoproj.io/sync-options: Prune=false, let that sync, and then move it`;
    return [
      { area: from.area, target: from.target, app: from.app, object: from.object, id: "moved", message },
    ];
  });
  return [...risks.filter((risk) => !moved.has(placeOf(risk))), ...deleted];
}
