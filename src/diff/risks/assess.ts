import { valueAt, type Json } from "../../base/json.js";
import { listOf, textOf } from "../../kubernetes/fields.js";
import { isCluster } from "../../model/layout.js";
import type { Output, Sides } from "../../model/output.js";
import type { AppState } from "../../stored/apps.js";
import { emptiedRisks, isOrphaned, syncOptionsOf, type AppPair } from "../apps.js";
import { isChanged } from "../changes.js";
import {
  noDifferences,
  type Differences,
  type Document,
  type ObjectRisk,
  type Pair,
} from "../differences.js";
import { documentsIn } from "../documents.js";
import { replacedClaims } from "./claims.js";
import { cloudRisks } from "./cloud.js";
import { dataRisks } from "./data.js";
import { objectRisks, removalOf, restarts } from "./objects.js";
import { newRegistries } from "./registries.js";
import { syncRisks } from "./sync.js";
import { trafficRisks } from "./traffic.js";

interface Surroundings {
  /** Every object that the scope had, changed or not. */
  readonly earlier: () => readonly Document[];
  /** The app whose Application applies them. */
  readonly state?: AppState;
}

/** A new cluster has no access to widen and no traffic to cut off, and all its apps would be listed. */
const NEEDS_A_PAST = /-widened$|^denies-all$|^webhook-fails-closed$/;

/** The risks and restarts among the documents of one scope. */
export function assess(
  pairs: readonly Pair[],
  { before, after }: Sides,
  { earlier, state }: Surroundings,
): Differences {
  const changed = pairs.filter(isChanged);
  const risks = changed.flatMap((pair) => {
    const { place } = pair;
    const removal = removalOf(pair);
    const found: ObjectRisk[] = [
      ...(place.area === "cloud"
        ? cloudRisks(pair)
        : [...objectRisks(pair, syncOptionsOf(state)), ...dataRisks(pair), ...trafficRisks(pair, earlier)]),
      ...(removal && !isHeldElsewhere(pair, after) ? [removal] : []),
      ...newRegistries(pair, earlier, before),
    ];
    const isNew = before.scopes.size === 0 || (isCluster(place.target) && !before.byTarget.has(place.target));
    return found.filter(({ id }) => !(isNew && NEEDS_A_PAST.test(id))).map((one) => ({ ...place, ...one }));
  });
  return { ...noDifferences(), risks, restarts: changed.filter(restarts).map(({ place }) => place) };
}

/** The same for the objects that change in an app, with what follows for the app as a whole. */
export function assessApp(
  app: AppPair,
  changed: readonly Pair[],
  sides: Sides,
  { earlier, isEmptied }: Pick<Surroundings, "earlier"> & { readonly isEmptied: boolean },
): Differences {
  const found = assess(isOrphaned(app) ? [] : changed, sides, { earlier, state: app.after });
  const ownRoles = new Set(app.before === undefined ? rolesAtHome(app, changed) : []);
  return {
    ...found,
    risks: [
      ...found.risks.filter(({ id, object }) => !(id === "rbac-widened" && ownRoles.has(object))),
      ...(isEmptied ? emptiedRisks(app, changed) : []),
      ...replacedClaims(app, changed, earlier),
      ...changed.flatMap((pair) => syncRisks(app, pair)),
    ],
    updates: changed.length > 0 ? [{ scope: app.scope("manifests"), pairs: changed }] : [],
  };
}

/** The Roles in an app's own namespace, and the bindings there that give one of them to its own accounts. */
function rolesAtHome(app: AppPair, pairs: readonly Pair[]): string[] {
  const home = app.after?.settings.namespace;
  const isAtHome = (holder: Json | undefined) => (valueAt(holder, ["namespace"]) ?? home) === home;
  const local = pairs.filter(({ after }) => isAtHome(valueAt(after, ["metadata"])));
  const ofKind = (kind: string) => local.filter(({ after }) => valueAt(after, ["kind"]) === kind);
  const names = ofKind("Role").map(({ after }) => valueAt(after, ["metadata", "name"]));
  const bindings = ofKind("RoleBinding").filter(
    ({ after }) =>
      valueAt(after, ["roleRef", "kind"]) === "Role" &&
      names.includes(valueAt(after, ["roleRef", "name"])) &&
      listOf(valueAt(after, ["subjects"])).every(
        (one) => valueAt(one, ["kind"]) === "ServiceAccount" && isAtHome(one),
      ),
  );
  return [...ofKind("Role"), ...bindings].map(({ place }) => place.object);
}

/** Whether another app of the cluster has the object, as when several share a CRD. */
function isHeldElsewhere({ place, before }: Pair, output: Output): boolean {
  if (place.area !== "manifests") return false;
  const name = textOf(valueAt(before, ["metadata", "name"])) ?? "";
  return (output.byTarget.get(place.target) ?? []).some(({ paths, ...scope }) => {
    if (scope.area !== "manifests") return false;
    const likely = paths.filter((path) => output.files.get(path)?.includes(name));
    return documentsIn(output, scope, likely).some(({ object }) => object === place.object);
  });
}
