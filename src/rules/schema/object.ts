import { formatPath, type JsonMap } from "../../base/json.js";
import { byIdentity, once } from "../../base/memo.js";
import { closest, suggest } from "../../base/text.js";
import { availabilityOf, builtInKind, catalog, isBuiltInGroup } from "../../kubernetes/catalog.js";
import { mapOf, namesOf, textOf } from "../../kubernetes/fields.js";
import { groupOf } from "../../kubernetes/manifest.js";
import { objectFact } from "../../kubernetes/object-facts.js";
import { builtInKinds, SHIPPED_SCHEMAS, type Schemas } from "../../kubernetes/schemas.js";
import type { Finding } from "../../model/finding.js";
import type { ClusterObjects } from "../objects.js";
import type { OnObject } from "../rule.js";
import { MISSING, objectCheck, type InSchema } from "./validate.js";

const builtIns = once(() =>
  [...builtInKinds()].map(([type, { versions }]) => ({
    kind: type.split(".")[0] ?? "",
    apiVersions: [...versions.keys()],
  })),
);

/** Whether the `schema` rule has a verdict on this object. */
export function isCheckable(object: JsonMap, schemas: Schemas): boolean {
  return (
    schemas.kind(namesOf(object).type) !== undefined ||
    isBuiltInGroup(groupOf(textOf(object.apiVersion) ?? ""))
  );
}

function unknownKind(apiVersion: string, kind: string): Finding<InSchema> {
  const message = `Kubernetes ${catalog().version} has no ${kind} in ${apiVersion}`;
  const elsewhere = builtIns().find((each) => each.kind === kind);
  if (elsewhere)
    return { path: ["apiVersion"], message, remedy: `Use ${elsewhere.apiVersions.join(" or ")}.` };
  const match = closest(
    kind,
    builtIns().map((each) => each.kind),
  );
  const remedy = match
    ? `Did you mean "${match}"?`
    : "Check the kind and its apiVersion, and that it has not been removed.";
  return { path: ["kind"], message, remedy };
}

/** All that schemas show of a cluster's objects. Three rules share the one walk. */
export const schemaFindings = byIdentity(({ subjects, schemas, policy }: ClusterObjects) => {
  const version = policy.kubernetes?.version;
  const findings: Finding<InSchema & OnObject>[] = [];
  for (const subject of subjects) {
    const { object, type } = subject;
    const isShipped = schemas.kind(type) === SHIPPED_SCHEMAS.kind(type);
    const found = isShipped ? findingsByShippedSchema(object) : objectFindings(object, schemas);
    // An API of another version of Kubernetes has no schema here, and api-unserved has the verdict on it.
    if (found.length === 0 || (version !== undefined && isOfAnotherVersion(object, version))) continue;
    for (const finding of found) findings.push({ ...finding, subject });
  }
  return findings;
});

function isOfAnotherVersion(object: JsonMap, version: string): boolean {
  const hasSchema = builtInKind(textOf(object.apiVersion) ?? "", textOf(object.kind) ?? "") !== undefined;
  return !hasSchema && availabilityOf(object, version) !== undefined;
}

function objectFindings(object: JsonMap, schemas: Schemas): readonly Finding<InSchema>[] {
  const apiVersion = textOf(object.apiVersion);
  const kindName = textOf(object.kind);
  if (!apiVersion || !kindName) {
    const key = apiVersion ? "kind" : "apiVersion";
    return [{ path: [key], message: `${key} ${MISSING}`, remedy: `Add ${key}, as a string.` }];
  }
  const kind = schemas.kind(namesOf(object).type);
  if (kind === undefined)
    return isBuiltInGroup(groupOf(apiVersion)) ? [unknownKind(apiVersion, kindName)] : [];

  const schema = kind.versions.get(apiVersion);
  if (schema === undefined) {
    const remedy = suggest("", [...kind.versions.keys()]);
    return [{ path: ["apiVersion"], message: `${kindName} is not served as ${apiVersion}`, remedy }];
  }
  const findings = objectCheck(
    schema,
    kind.dialect,
  )(object).map((finding) => ({ ...finding, message: `${formatPath(finding.path)} ${finding.message}` }));
  const { name, generateName } = mapOf(object.metadata);
  // Reviews are questions to the server, which stores nothing.
  if ((name ?? "") === "" && !generateName && !(kind.dialect.builtIn && kindName.endsWith("Review"))) {
    findings.push({
      path: ["metadata", "name"],
      message: `metadata.name ${MISSING}`,
      remedy: "Give the object a name.",
    });
  }
  return findings;
}

const findingsByShippedSchema = objectFact("schema", (object) => objectFindings(object, SHIPPED_SCHEMAS));
