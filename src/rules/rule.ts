import type { JsonMap } from "../base/json.js";
import type { Severity } from "../base/problem.js";
import type { Finding } from "../model/finding.js";
import type { Fleet } from "../model/fleet.js";
import type { Links } from "../model/links.js";
import type { ClusterObjects, Subject } from "./objects.js";
import type { Policy } from "./policy.js";

/** What every rule says about itself. `docs/rules.md` is generated from this. */
export interface Rule {
  /** Names the defect, and the rule's file. */
  readonly id: string;
  readonly severity: Severity;
  /** The defect, in one sentence. */
  readonly summary: string;
  /** What goes wrong on a cluster. */
  readonly reason: string;
  readonly remedy: string;
  /** A matter of taste: it runs only where `policy.rules` gives it a severity. */
  readonly offByDefault?: true;
  /** A matter of standards, and not of correctness. It says nothing of other people's charts until `policy` names it. */
  readonly isStandard?: true;
  /** Whether a standard is named by something else than `policy.rules`. Other people's charts then get a warning. */
  readonly isChosenBy?: (policy: Policy) => boolean;
  /** About what only server-side apply refuses, and so not about an object that Argo CD sends another way. */
  readonly serverSideOnly?: true;
  /** About what is committed, and so not about what Argo CD renders on the cluster. */
  readonly committedOnly?: true;
  /** Finds less in `lint` than in a project, so `lint` cannot tell that a suppression of it is unused. */
  readonly readsPolicy?: true;
}

/** The object that a finding is about. */
export interface OnObject {
  readonly subject: Subject;
}

/** A rule over Kubernetes objects, which both `lint` and `synth` run. It may get any data, valid or not. */
export interface ManifestRule extends Rule {
  /** For what one object shows by itself. It runs once however many clusters share the object. */
  readonly checkObject?: (object: JsonMap) => Iterable<Finding>;
  /** For what depends on other objects or on policy. */
  readonly checkCluster?: (cluster: ClusterObjects) => Iterable<Finding<OnObject>>;
}

/** The cluster that a finding is about. */
export interface OnCluster {
  /** The id of the cluster that it reaches, whose `policy.rules` applies. Yield one finding for each. */
  readonly cluster: string;
  /** The app whose `suppress` may excuse it. */
  readonly app?: string;
}

/** A rule over compiled regions. Only `synth` runs it. */
export interface FleetRule extends Rule {
  /** Gets one region, or several that are linked. */
  readonly checkFleet: (fleet: Fleet) => Iterable<Finding<OnCluster>>;
  /** For a rule that looks beyond a region. It gets one region. */
  readonly links?: (region: Fleet) => Partial<Links>;
}

/** A manifest rule may have a part that needs the fleet. */
export function isFleetRule(rule: Rule): rule is FleetRule {
  return "checkFleet" in rule;
}
