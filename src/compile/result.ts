// What is left of a region once it is compiled. All of it is JSON, so that it can be stored, or sent by a worker.
import type { ClusterSelector } from "../argocd/selector.js";
import type { Problem } from "../base/problem.js";
import type { Acceptance } from "../config/accept.js";
import type { Fetched } from "../config/lock.js";
import type { RoleMention } from "../config/roles.js";
import type { WrittenWave } from "../config/rollout.js";
import type { Links } from "../model/links.js";
import type { Usage } from "../model/usage.js";
import type { RulesVerdict } from "../rules/check-fleet.js";
import type { Recorded } from "./stored-results.js";

export interface RegionResult extends Recorded {
  /** `<environment>/<region>` */
  readonly id: string;
  /** What the stages before the rules found. */
  readonly problems: readonly Problem[];
  /** The names of its clusters, unless a file of its config is broken. */
  readonly clusters?: readonly string[];
  /** Absent if the region was refused before the rules could run. */
  readonly summary?: RegionSummary;
  /** The blob id of each file that it gives, by its path within dist/. Some are shared with other regions. */
  readonly files: readonly (readonly [path: string, id: string])[];
}

/** What the checks of the whole fleet need of a region. */
export interface RegionSummary {
  /** What the rules say of it alone. */
  readonly verdict: RulesVerdict;
  /** With short keys. */
  readonly links: Links;
  readonly selectorsOnHub: readonly ClusterSelector[];
  readonly groups: Usage;
  readonly roles: readonly RoleMention[];
  readonly waves: readonly WrittenWave[];
  /** The folders in charts/ that it uses. */
  readonly charts: readonly string[];
  readonly fetched: Fetched;
  /** Whether `output.uncommitted` gives a reason for all its clusters. */
  readonly isUncommitted: boolean;
  readonly accepted: readonly Acceptance[];
  /** The files of values and the folders of charts from which Argo CD renders, within dist/. */
  readonly helmInputs: readonly string[];
}
