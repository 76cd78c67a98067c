import type { Path } from "../base/json.js";
import type { Position } from "../base/problem.js";

/**
 * What a rule found. The engine makes a `Problem` of it, by adding the severity and the position.
 * `Where` says what it is about, if the check does not get just one object.
 */
export type Finding<Where = unknown> = Where & {
  /** Lower case, no full stop. */
  readonly message: string;
  /** @default - the rule's own */
  readonly remedy?: string;
  /** Something out of sight could make this right, so it is a warning unless the user says otherwise. */
  readonly unsure?: boolean;
  /** The field or the value that is wrong. One that is missing is shown at its nearest parent. */
  readonly path?: Path;
  /** The line to blame, where no `path` leads to it. */
  readonly at?: Position;
  /** Set when the field is an image, and its repository alone is wrong. */
  readonly repository?: string;
  /** A slip in one's own chart, and a habit in other people's. There it is a warning, or nothing if unsure. */
  readonly usualInThirdParty?: boolean;
};

/** A finding that only rendering can see names its rule, from the table in rules/rendering.ts. */
export interface InRender {
  readonly rule:
    | "duplicate-key"
    | "render-unstable"
    | "hook-left-out"
    | "helm-delivery-differs"
    | "value-unused"
    | "value-misspelt"
    | "secret-from-ignored-file"
    | "submodule-missing"
    | "number-misprinted"
    | "condition-not-boolean"
    | "dependency-version"
    | "helm-warning";
}
