import type { Position, Severity } from "../base/problem.js";

export const LEVELS = ["error", "warning", "off"] as const;
export type Level = Severity | "off";

export interface ImagePolicy {
  /** Registries and repositories that images may come from. Undefined allows all. */
  readonly allow?: readonly string[];
  readonly requireDigest?: boolean;
  /** Whether `requireDigest` is true because the config says so, and not by default. */
  readonly isDigestChosen?: boolean;
  readonly requireSource?: boolean;
}

/** What the user asks of the rules: from the config in `synth`, from flags in `lint`. */
export interface Policy {
  /** Severities by rule id. */
  readonly rules?: Readonly<Record<string, Level>>;
  readonly images?: ImagePolicy;
  /** What the cluster runs, if the user said so. */
  readonly kubernetes?: { readonly version?: string; readonly apiVersions?: readonly string[] };
  /** The fleet's own repository, at each revision that the config chose. Unknown to `lint`. */
  readonly ownSources?: readonly { readonly repo: string; readonly revision: string }[];
}

/** An exemption from one rule. */
export interface Suppression {
  readonly rule: string;
  readonly reason: string;
  /** Equal for the copies of one suppression on different clusters. */
  readonly key: string;
  readonly locate: () => Position | undefined;
}
