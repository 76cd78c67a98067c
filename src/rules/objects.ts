import type { Cache } from "../base/cache.js";
import type { Json, JsonMap, Path } from "../base/json.js";
import { groupBy } from "../base/memo.js";
import type { Position } from "../base/problem.js";
import { CRD, namesOf, textOf } from "../kubernetes/fields.js";
import { schemasWith, type Schemas } from "../kubernetes/schemas.js";
import type { Policy, Suppression } from "./policy.js";

/** Where some objects came from: a file in `lint`, an app in `synth`. */
export interface Origin {
  /** As a message names it: `app worker`, or a file. */
  readonly name: string;
  /** The line to blame for a field. Called only for findings. */
  readonly locate: (object: JsonMap, path: Path, repository?: string) => Position | undefined;
  readonly isApp?: boolean;
  /** The entry of `apps` that gave the object, in a fleet. */
  readonly app?: string;
  /** Objects with an equal folder are applied in the order in which they are listed. */
  readonly folder?: string;
  /** Where objects that name no namespace go, when that is known. */
  readonly namespace?: string;
  /** Matches text that only holds the place of a value which is known later. */
  readonly standIn?: RegExp;
  /** The objects are rendered on the cluster, and nothing secret in them comes from the repository. */
  readonly uncommitted?: boolean;
  readonly thirdParty?: boolean;
  /** How Argo CD gets the objects. Undefined in `lint`, and for a bootstrap bundle. */
  readonly delivery?: "rendered" | "helm";
  /** Whether Argo CD puts back an object that changes or goes. */
  readonly selfHeals?: () => boolean;
  /** The Helm templates that each render a copy of an object, if several do. */
  readonly templatesOf?: (object: JsonMap) => readonly string[] | undefined;
  /** The sync options of the objects' Application. @default - server-side apply */
  readonly syncOptions?: () => readonly Json[];
  readonly suppressions?: readonly Suppression[];
}

/** An object under inspection. */
export interface Subject {
  readonly object: JsonMap;
  readonly origin: Origin;
  /** The kind with its group, as kubectl spells it: `Service`, `Deployment.apps`. */
  readonly type: string;
  /** Empty when the server is to generate it. */
  readonly name: string;
  /** Undefined when the object is cluster-scoped, or when it is left to whoever applies it. */
  readonly namespace: string | undefined;
}

/** `Deployment agents/agent`, for an object that may lack any of those. */
export function describeSubject(object: JsonMap): string {
  const { name, namespace } = namesOf(object);
  const kind = textOf(object.kind) ?? "object";
  if (name === "") return kind;
  return `${kind} ${namespace === undefined ? name : `${namespace}/${name}`}`;
}

/** An object without a namespace may be applied to any. */
export function mayShareNamespace(a: string | undefined, b: string | undefined): boolean {
  return a === b || a === undefined || b === undefined;
}

export interface InputObject {
  readonly object: JsonMap;
  readonly origin: Origin;
}

/** Where findings are kept between runs. */
export interface Memory {
  readonly cache: Cache;
  /** The CRDs that give schemas without being among the objects. The last of a kind counts. */
  readonly crds: readonly JsonMap[];
}

/** The objects that one API server gets. */
export interface ClusterObjects {
  readonly subjects: readonly Subject[];
  readonly policy: Policy;
  readonly schemas: Schemas;
  readonly memory?: Memory;
  /** The subjects of a type such as `Service` or `Deployment.apps`. */
  readonly ofType: (type: string) => readonly Subject[];
}

/** The CRDs among the entries take precedence over `schemas`. */
export function indexObjects(
  entries: readonly InputObject[],
  policy: Policy,
  known: Schemas,
  memory?: Memory,
): ClusterObjects {
  const crds = entries.filter(({ object }) => namesOf(object).type === CRD).map(({ object }) => object);
  const schemas = schemasWith(crds, known);
  const subjects = entries.map(({ object, origin }): Subject => {
    const { type, name, namespace = origin.namespace } = namesOf(object);
    return { object, origin, type, name, namespace: schemas.isClusterScoped(type) ? undefined : namespace };
  });
  const byType = groupBy(subjects, (subject) => subject.type);
  return { subjects, policy, schemas, memory, ofType: (type) => byType.get(type) ?? [] };
}
