import type { JsonMap, Path } from "../data/json.js";
import type { Severity } from "../problems/problem.js";
import type { Cluster } from "./cluster.js";
import type { Subject } from "./subject.js";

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
  /** A matter of standards rather than of correctness: other people's charts get a warning. */
  readonly softForThirdParty?: true;
  /** About what is committed, and so not about what Argo CD renders on the cluster. */
  readonly committedOnly?: true;
  /** Finds less in `lint` than in a project, so `lint` cannot tell that a suppression of it is unused. */
  readonly readsPolicy?: true;
}

/** What a check found. The engine adds the rule, the severity and the position. */
export interface Flaw {
  /** Lower case, no full stop. */
  readonly message: string;
  /** Replaces the rule's remedy. */
  readonly remedy?: string;
  /** Something out of sight could make this right, so it is a warning unless the user says otherwise. */
  readonly unsure?: boolean;
}

export interface FieldFlaw extends Flaw {
  /** The field at fault. It need not exist: a missing field is shown at its nearest parent. */
  readonly path: Path;
  /** Set when the field is an image, and its repository alone is at fault. */
  readonly repository?: string;
}

export interface SubjectFlaw extends FieldFlaw {
  readonly subject: Subject;
}

/** A rule over Kubernetes objects, which both `lint` and `synth` run. It may get any data, valid or not. */
export interface ManifestRule extends Rule {
  /** For what one object shows by itself. It runs once however many clusters share the object. */
  readonly checkObject?: (object: JsonMap) => Iterable<FieldFlaw>;
  /** For what depends on other objects or on policy. */
  readonly checkCluster?: (cluster: Cluster) => Iterable<SubjectFlaw>;
}
