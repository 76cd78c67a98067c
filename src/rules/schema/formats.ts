import type { FormatDefinition } from "ajv";

type Format = (FormatDefinition<string> | FormatDefinition<number>) & { readonly expected: string };

const matching = (pattern: RegExp, expected: string): Format => ({ validate: pattern, expected });

/** The formats that the server's Go types enforce when they decode a built-in kind. */
export const FORMATS: Readonly<Record<string, Format>> = {
  int32: {
    type: "number",
    validate: (value: number) => value >= -(2 ** 31) && value < 2 ** 31,
    expected: "a number that fits in 32 bits",
  },
  byte: {
    validate(value: string) {
      const text = value.replace(/[\r\n]/g, "");
      return text.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(text);
    },
    expected: "base64",
  },
  quantity: matching(
    /^(?!$)\s*[+-]?\d*(?:\.\d*)?(?:[KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?\s*$/,
    "a quantity such as 500m, 2 or 128Mi",
  ),
  "date-time": matching(
    /^\d{4}-\d\d-\d\dT\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:\d\d)$/,
    "a time such as 2030-01-02T15:04:05Z",
  ),
};
