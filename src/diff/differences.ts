import type { Json } from "../base/json.js";
import type { Position } from "../base/problem.js";
import type { Scope } from "../model/layout.js";

/** Something that has an identity of its own, whichever file it is in. */
export interface Document extends Place {
  readonly id: string;
  /** A file that holds nothing we know is its text. */
  readonly value: Json;
}

/** The two versions of one document. */
export interface Pair {
  readonly place: Place;
  readonly before?: Json;
  readonly after?: Json;
}

export interface Place extends Scope {
  /** `Deployment agents/agent`, a Terraform address, or a file. */
  readonly object: string;
  /** The pinned revision that keeps this from being deployed. */
  readonly waiting?: string;
  /** Set when this is a difference between two revisions, deployed because a pin moves. */
  readonly promotion?: { readonly from: string; readonly to: string };
}

export interface Change extends Place {
  readonly action: "added" | "removed" | "changed" | "reordered";
  /** "" for the whole object. */
  readonly field: string;
  readonly before?: Json;
  readonly after?: Json;
  /** Whether a secret was taken out of `before` or `after`. */
  readonly hidden?: true;
  /** Set on a change to a release's values or chart, when its objects were compared too. */
  readonly helmInput?: true;
  /** Set on a field that the chart makes up at each render, such as a certificate. It has no values. */
  readonly unstable?: true;
  /** Set on a change within a CRD's schema. */
  readonly schema?: SchemaPlace;
}

/** Where a path into a CRD leads: to a field of one version's schema, and perhaps on to one of its keywords. */
export interface SchemaPlace {
  readonly version: string;
  /** `spec.ports[].name`, or "" for the whole resource. */
  readonly field: string;
  readonly keyword: string;
}

/** The gravest first. */
export const RISKS = [
  "feature-set",
  "emptied",
  "removed",
  "claim-replaced",
  "still-needed",
  "pruned-early",
  "moved",
  "claims-deleted",
  "crd-field-removed",
  "load-balancer",
  "denies-all",
  "orphaned",
  "immutable-field",
  "strategy-refused",
  "key-stays",
  "key-missing",
  "webhook-fails-closed",
  "image-variant",
  "rbac-widened",
  "iam-widened",
  "new-registry",
] as const;

export type RiskId = (typeof RISKS)[number];

export interface ObjectRisk {
  readonly id: RiskId;
  /** Follows the object's name: lower case, no full stop. */
  readonly message: string;
  /** Whether it is a loss that `synth` refuses until `policy.accept` names it. */
  readonly refused?: boolean;
  /** The parts of the object that such an entry must name too. */
  readonly fields?: readonly string[];
}

export type Risk = Place & ObjectRisk;

export interface DiffWarning extends Scope {
  readonly id:
    | "cloud-ahead"
    | "not-checked"
    | "empty-base"
    | "chart-version"
    | "kept"
    | "list-replaced"
    | "keeps-old-config"
    | "value-dropped"
    | "default-changed";
  readonly message: string;
}

/** A rule's finding that the base did not have. `object` is "" for one about config. */
export interface NewFinding extends Place {
  readonly id: string;
  readonly message: string;
  readonly remedy: string;
  readonly at?: Position;
}

/** The objects that change in one app on one cluster. */
export interface Update {
  readonly scope: Scope;
  /** Absent for a release that was not rendered. */
  readonly pairs?: readonly Pair[];
}

/** All that a comparison finds, once for each target. */
export interface Differences {
  readonly risks: Risk[];
  readonly restarts: Place[];
  readonly warnings: DiffWarning[];
  readonly changes: Change[];
  readonly updates: Update[];
}

export function noDifferences(): Differences {
  return { risks: [], restarts: [], warnings: [], changes: [], updates: [] };
}

export function joinDifferences(parts: readonly Differences[]): Differences {
  return {
    risks: parts.flatMap(({ risks }) => risks),
    restarts: parts.flatMap(({ restarts }) => restarts),
    warnings: parts.flatMap(({ warnings }) => warnings),
    changes: parts.flatMap(({ changes }) => changes),
    updates: parts.flatMap(({ updates }) => updates),
  };
}
