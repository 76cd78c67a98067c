import { isMap, type JsonMap } from "../../base/json.js";
import { listSome } from "../../base/text.js";
import { CRD, listOf, typeOf } from "../../kubernetes/fields.js";
import { at } from "../../kubernetes/immutable.js";
import type { ObjectRisk, Pair } from "../differences.js";
import { prunedFields, servedVersions } from "../schemas.js";
import { isPruned } from "./objects.js";

/** Changes that delete what users stored. */
export function dataRisks({ before, after }: Pair): ObjectRisk[] {
  if (!isMap(before)) return [];
  if (typeOf(before) === "StatefulSet.apps") return claimRisks(before, isMap(after) ? after : undefined);
  return typeOf(before) === CRD && isMap(after) ? schemaRisks(before, after) : [];
}

function claimRisks(before: JsonMap, after: JsonMap | undefined): ObjectRisk[] {
  if (listOf(at(before, "spec.volumeClaimTemplates")).length === 0) return [];
  const deletes = (set: JsonMap, when: string) =>
    at(set, `spec.persistentVolumeClaimRetentionPolicy.${when}`) === "Delete";
  const risk = (message: string, refused = true): ObjectRisk[] => [
    { id: "claims-deleted", message, refused },
  ];
  if (after === undefined)
    return deletes(before, "whenDeleted") && isPruned(before)
      ? risk("is removed or renamed, and its claims are deleted with it")
      : [];

  const replicas = (set: JsonMap) => Number(at(set, "spec.replicas") ?? 1);
  if (
    deletes(after, "whenScaled") &&
    at(after, "spec.replicas") !== undefined &&
    replicas(after) < replicas(before)
  )
    return risk(
      `scales from ${replicas(before)} to ${replicas(after)}, which deletes the other pods' claims`,
    );
  const occasions = Object.entries({ whenDeleted: "deleted", whenScaled: "scaled down" })
    .filter(([when]) => deletes(after, when) && !deletes(before, when))
    .map(([, occasion]) => occasion);
  return occasions.length > 0
    ? risk(`now deletes its claims when it is ${occasions.join(" or ")}`, false)
    : [];
}

function schemaRisks(before: JsonMap, after: JsonMap): ObjectRisk[] {
  const served = servedVersions(after);
  return [...servedVersions(before)].flatMap(([version, schema]): ObjectRisk[] => {
    if (!served.has(version)) return [{ id: "removed", message: `no longer serves ${version}` }];
    const fields = prunedFields(schema, served.get(version));
    const message = `loses ${listSome(fields)} in ${version}: the server drops what objects have stored there`;
    // A controller writes the status again.
    const stored = fields.filter((field) => !/^status\b/.test(field));
    return fields.length > 0
      ? [{ id: "crd-field-removed", message, refused: stored.length > 0, fields: stored }]
      : [];
  });
}
