// What `compare` and the report know of a cluster. It is plain data, with no secret in it.
import type { JsonMap } from "../base/json.js";
import type { Explanation } from "./explanation.js";
import type { OrderExplanation } from "./order.js";

interface Withheld {
  /** Set when a secret or a CRD's schema is left out. Equal parts get the same number, which says no more of them. */
  readonly withheld?: number;
}

export interface ShownValue extends Explanation, Withheld {}

export interface ShownObject extends Withheld {
  readonly id: string;
  /** `Deployment agents/agent` */
  readonly name: string;
  readonly content: JsonMap;
}

export interface ShownApp {
  readonly name: string;
  readonly partOf?: string;
  /** The revision that holds back what the working config says. */
  readonly pin?: string;
  readonly settings: readonly ShownValue[];
  /** Those that config sets, or that follow from it. */
  readonly values: readonly ShownValue[];
  /** The chart's own, for the keys that `values` lacks. */
  readonly defaults: readonly ShownValue[];
  readonly objects: readonly ShownObject[];
  readonly order: OrderExplanation;
}

export interface ShownCluster {
  readonly id: string;
  readonly pin?: string;
  /** Its own name, region, environment and accounts, by what config calls them. */
  readonly names: Readonly<Record<string, string>>;
  readonly settings: readonly ShownValue[];
  readonly apps: readonly ShownApp[];
}
