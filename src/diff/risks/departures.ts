// What becomes of the objects that leave an app: Argo CD deletes them, leaves them, or another app takes them.
import { isHook, isKeptByHelm, isTemporary, optionValue, syncOptionOf } from "../../argocd/annotations.js";
import { grantsAccess, isCustomResource, isData, rollsOut } from "../../argocd/kinds.js";
import { isMap, type JsonMap } from "../../base/json.js";
import { groupBy } from "../../base/memo.js";
import { CRD, listOf, mapOf, namesOf, typeOf } from "../../kubernetes/fields.js";
import { at } from "../../kubernetes/immutable.js";
import { needMetIn } from "../../kubernetes/needs.js";
import { asksForStorage } from "../../kubernetes/storage.js";
import type { Sides } from "../../model/output.js";
import { applicationPlace, appPair, isOrphaned, syncOptionsOf, syncPolicyOf, type AppPair } from "../apps.js";
import type { Differences, DiffWarning, ObjectRisk, Pair, Place, Risk } from "../differences.js";
import { kubectlTarget } from "./kubectl.js";

/** Whether deleting an object deletes data. */
export function holdsData(object: JsonMap): boolean {
  return isData(object) || (isCustomResource(object) && asksForStorage(object.spec));
}

interface Departure {
  readonly place: Place;
  readonly object: JsonMap;
  /** The app that has it from now on. */
  readonly takenBy?: string;
}

const identityOf = ({ place, before, after }: Pair) => `${typeOf(mapOf(before ?? after))} ${place.object}`;

/** Adds that to what a comparison has found. A move explains an object's removal, and replaces the risks of it. */
export function withDepartures(found: Differences, sides: Sides): Differences {
  const byApp = [...groupBy(found.updates, ({ scope }) => scope.target).values()].flatMap((onCluster) => {
    const added = onCluster.flatMap(({ pairs = [] }) => pairs.filter(({ before }) => before === undefined));
    const takers = new Map(added.map((pair) => [identityOf(pair), pair.place.app]));
    return onCluster.map(({ scope, pairs }) => ({
      app: appPair(sides, scope),
      pairs,
      leaving: pairs?.flatMap((pair): Departure[] =>
        isMap(pair.before) && pair.after === undefined
          ? [{ place: pair.place, object: pair.before, takenBy: takers.get(identityOf(pair)) }]
          : [],
      ),
    }));
  });
  const placeOf = ({ target, app, object }: Place) => [target, app, object].join("\0");
  const moves = byApp.flatMap(({ leaving = [] }) => leaving.filter(({ takenBy }) => takenBy));
  const moved = new Set(moves.map(({ place }) => placeOf(place)));
  const risks = found.risks.filter((risk) => !moved.has(placeOf(risk)));
  const warnings = [...found.warnings];
  for (const { app, pairs = [], leaving } of byApp) {
    if (isOrphaned(app)) {
      risks.push(...orphanRisks(app, leaving));
      continue;
    }
    for (const one of leaving ?? []) {
      risks.push(...departureRisks(app, one, pairs).map((risk) => ({ ...one.place, ...risk })));
      if (isKept(app, one)) warnings.push(keptWarning(app, one));
    }
  }
  return { ...found, risks, warnings };
}

function keptWarning(app: AppPair, { place, object }: Departure): DiffWarning {
  const message = `no longer has ${place.object}, which stays on the cluster. To delete it: kubectl delete ${kubectlTarget(object, app)}`;
  return { ...app.scope("manifests"), id: "kept", message };
}

/** `leaving` is undefined for a release that could not be rendered. */
function orphanRisks(app: AppPair, leaving: readonly Departure[] | undefined): Risk[] {
  const left = leaving?.filter(
    ({ object, takenBy }) => !takenBy && typeOf(object) !== CRD && !isData(object),
  );
  if (left?.length === 0) return [];
  const message = "is removed, but its objects keep running: set decommission: true first, to delete them";
  return [{ ...applicationPlace(app), id: "orphaned", message, refused: true }];
}

/** An object's own `Prune` or `Delete` goes before its Application's. */
function removalOption({ before, after }: AppPair, object: JsonMap): string | undefined {
  const name = after ? "Prune" : "Delete";
  return syncOptionOf(object, name) ?? optionValue(syncOptionsOf(after ?? before), name);
}

/** Argo CD marks no CRD as an app's, and prunes no hook. */
const isPrunable = (object: JsonMap) => typeOf(object) !== CRD && !isHook(object);

function isKept(app: AppPair, { object, takenBy }: Departure): boolean {
  return takenBy === undefined && isPrunable(object) && removalOption(app, object) === "false";
}

function departureRisks(
  app: AppPair,
  { place, object, takenBy }: Departure,
  pairs: readonly Pair[],
): ObjectRisk[] {
  if (isHook(object) && !takenBy) return hookRisks(app, object);
  const option = removalOption(app, object);
  if (!isPrunable(object) || option === "false") return [];
  const isDeletedAtOnce = app.after === undefined || at(syncPolicyOf(app.after), "automated.prune") === true;
  const isPrecious = holdsData(object) || isKeptByHelm(object);
  // Where a person confirms or starts the deletion, or has asked for it on the object, it is accepted already.
  const refused =
    isPrecious && isDeletedAtOnce && option !== "confirm" && !syncOptionOf(object, "Prune")?.startsWith("t");
  if (takenBy !== undefined) {
    const message = `moves from ${place.app} to ${takenBy}, and ${place.app} deletes it if it syncs first. ${protection(app, object)}`;
    return isDeletedAtOnce ? [{ id: "moved", message, refused }] : [];
  }
  if (!isPrecious) return isDeletedAtOnce ? earlyPruneRisks(app, object, pairs) : [];
  const message = `is removed or renamed: ${lossOf(object)}.${refused ? ` ${protection(app, object)}` : ""}`;
  return [{ id: "removed", message: message.replace(/\.$/, ""), refused }];
}

function lossOf(object: JsonMap): string {
  if (typeOf(object) === "Namespace") return "deleting it deletes everything in it";
  return holdsData(object)
    ? "deleting it can delete its data"
    : "Argo CD deletes it, though Helm would keep it";
}

/** How to keep an object. Argo CD reads the annotation on the cluster, so it has to get there first. */
function protection({ before, after }: AppPair, object: JsonMap): string {
  const first = "To keep it, first";
  if (after === undefined) return `${first} set argocd.preserveResourcesOnDeletion: true, and let that sync`;
  if (!isData(object) && !isKeptByHelm(object))
    return `${first} annotate it with argocd.argoproj.io/sync-options: Prune=false, and let that sync`;
  return before?.delivery === "helm"
    ? `${first} set argocd.delivery: rendered, or annotate it with argocd.argoproj.io/sync-options: Prune=false, and let that sync`
    : `${first} deploy a commit that still has it, in which fleetc protects it`;
}

function hookRisks(app: AppPair, hook: JsonMap): ObjectRisk[] {
  const isBinding = grantsAccess(hook) && listOf(hook.subjects).length > 0;
  if (!isBinding || isTemporary(hook) || app.after?.settings.decommission !== true) return [];
  const message = `is a hook, which Argo CD does not prune, so its access outlives the app. Delete it with: kubectl delete ${kubectlTarget(hook, app)}`;
  return [{ id: "orphaned", message, refused: true }];
}

function earlyPruneRisks(app: AppPair, object: JsonMap, pairs: readonly Pair[]): ObjectRisk[] {
  const isLast = [syncOptionOf(object, "PruneLast"), optionValue(syncOptionsOf(app.after), "PruneLast")];
  if (isLast.some(Boolean) || namesOf(object).type === "ServiceAccount") return [];
  const user = pairs.find(
    ({ before, after }) =>
      isMap(before) &&
      isMap(after) &&
      rollsOut(before) &&
      needMetIn(before, object) &&
      !needMetIn(after, object),
  );
  if (user === undefined) return [];
  const message = `is pruned while the old pods of ${user.place.object} still need it. Add PruneLast=true to the app's argocd.syncPolicy.syncOptions`;
  return [{ id: "pruned-early", message, refused: true }];
}
