// An app whose claim gets another name or namespace starts on an empty one, even though the old claim stays.
import { isCustomResource } from "../../argocd/kinds.js";
import { isMap, type Json } from "../../base/json.js";
import { listSome } from "../../base/text.js";
import { namesOf, textOf } from "../../kubernetes/fields.js";
import { asksForStorage, claimsOf, mountedClaims } from "../../kubernetes/storage.js";
import type { AppState } from "../../stored/apps.js";
import type { AppPair } from "../apps.js";
import type { Document, Pair, Risk } from "../differences.js";

/** `changed` are the objects that change in the app, and `earlier` all that it had. */
export function replacedClaims(
  app: AppPair,
  changed: readonly Pair[],
  earlier: () => readonly Document[],
): Risk[] {
  const had = changed.flatMap(({ place, before }) =>
    storesOf(before, app.before).map((one) => ({ ...one, place })),
  );
  if (had.length === 0) return [];
  const has = changed.flatMap(({ after }) => storesOf(after, app.after));
  const fresh = has.filter(({ name, isFilled }) => !isFilled && !had.some((one) => one.name === name));
  if (fresh.length === 0) return [];

  const unchanged = earlier().filter(({ object }) => !changed.some(({ place }) => place.object === object));
  const objects = [...changed.map(({ after }) => after), ...unchanged.map(({ value }) => value)].filter(
    isMap,
  );
  const inUse = new Set([
    ...has.map(({ name }) => name),
    ...objects.flatMap((object) => mountedClaims(object).map((name) => placed(name, object, app.after))),
  ]);
  return had.flatMap(({ name, type, place }): Risk[] => {
    const successors = fresh.filter((one) => one.type === type).map((one) => one.name);
    if (inUse.has(name) || successors.length === 0) return [];
    const message = `has the data of ${name}, and the app would start empty, on ${listSome(successors)}. Keep the name and the namespace, or move the data first`;
    return [{ ...place, id: "claim-replaced", message, refused: true }];
  });
}

/** An object's claims. A custom resource stands for those that its operator makes. */
function storesOf(object: Json | undefined, app: AppState | undefined) {
  if (!isMap(object)) return [];
  const claims = claimsOf(object).map((claim) => ({ ...claim, type: "claim" }));
  const { type, name } = namesOf(object);
  const isStore = claims.length === 0 && isCustomResource(object) && asksForStorage(object.spec);
  const stores = isStore ? [{ type, name, isFilled: false }] : claims;
  return stores.map((store) => ({ ...store, name: placed(store.name, object, app) }));
}

function placed(name: string, object: Json, app: AppState | undefined): string {
  const namespace = (isMap(object) && namesOf(object).namespace) || textOf(app?.settings.namespace);
  return namespace ? `${namespace}/${name}` : name;
}
