import type { JsonMap } from "../data/json.js";
import { groupBy } from "../data/memo.js";
import { CRD, namesOf } from "../kubernetes/fields.js";
import { schemasWith, type Schemas } from "../kubernetes/schemas.js";
import type { Policy } from "./policy.js";
import type { Origin, Subject } from "./subject.js";

export interface Entry {
  readonly object: JsonMap;
  readonly origin: Origin;
}

/** The objects that one API server gets. */
export interface Cluster {
  readonly subjects: readonly Subject[];
  readonly policy: Policy;
  readonly schemas: Schemas;
  /** The subjects of a type such as `Service` or `Deployment.apps`. */
  readonly ofType: (type: string) => readonly Subject[];
}

/** The CRDs among the entries take precedence over `schemas`. */
export function clusterOf(entries: readonly Entry[], policy: Policy, known: Schemas): Cluster {
  const crds = entries.filter(({ object }) => namesOf(object).type === CRD).map(({ object }) => object);
  const schemas = schemasWith(crds, known);
  const subjects = entries.map(({ object, origin }): Subject => {
    const { type, name, namespace = origin.namespace } = namesOf(object);
    return { object, origin, type, name, namespace: schemas.isClusterScoped(type) ? undefined : namespace };
  });
  const byType = groupBy(subjects, (subject) => subject.type);
  return { subjects, policy, schemas, ofType: (type) => byType.get(type) ?? [] };
}
