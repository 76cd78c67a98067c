import type { Json } from "../data/json.js";

/** What a file of the output is for. */
export type Area = "manifests" | "values" | "chart" | "bootstrap" | "argocd" | "cloud" | "other";

/** Files that are compared together: one app on one cluster, one stack, one chart. */
export interface Scope {
  readonly area: Area;
  /** A cluster, a region, or "" for what belongs to neither. */
  readonly target: string;
  /** An app, a stack or a chart; "" when there is none. */
  readonly app: string;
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
}

export type RiskId =
  | "immutable-field"
  | "removed"
  | "orphaned"
  | "feature-set"
  | "rbac-widened"
  | "iam-widened"
  | "new-registry";

export interface Hazard {
  readonly id: RiskId;
  /** Follows the object's name: lower case, no full stop. */
  readonly message: string;
}

export type Risk = Place & Hazard;

export interface Warning extends Scope {
  readonly id: "cloud-ahead" | "not-checked" | "empty-base";
  readonly message: string;
}

/** All that a comparison finds, once for each target. */
export interface Findings {
  readonly risks: Risk[];
  readonly restarts: Place[];
  readonly warnings: Warning[];
  readonly changes: Change[];
}

export function noFindings(): Findings {
  return { risks: [], restarts: [], warnings: [], changes: [] };
}
