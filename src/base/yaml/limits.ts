/** Bounds on one input, far above real use, that keep a hostile file from exhausting memory or the stack. */
export interface Limits {
  readonly fileBytes: number;
  /** Keys, values, punctuation and white space in one document. The parser's memory grows with these. */
  readonly tokens: number;
  readonly depth: number;
  /** The values that aliases may add to one document, and placeholders to a cluster's settings or an app's values. */
  readonly aliasedValues: number;
}

export const LIMITS: Limits = {
  fileBytes: 8 * 1024 * 1024,
  tokens: 500_000,
  depth: 100,
  aliasedValues: 1_000_000,
};

/** A text counts as one more value for each so many characters. */
export const CHARACTERS_PER_VALUE = 32;
