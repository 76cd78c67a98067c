import { InvalidArgumentError } from "commander";

const UNITS = new Map([
  ["ms", 1],
  ["s", 1000],
  ["m", 60_000],
  ["h", 3_600_000],
]);
const PART = /(\d+(?:\.\d+)?)(ms|s|m|h|$)/g;

/** Milliseconds from `500ms`, `90s` or `1m30s`. A bare number is seconds. */
export function parseDuration(text: string): number {
  const parts = [...text.matchAll(PART)].map(
    ([, amount, unit = ""]) => Number(amount) * (UNITS.get(unit) ?? 1000),
  );
  const total = parts.reduce((sum, part) => sum + part, 0);
  if (total > 0 && text.replace(PART, "") === "") return total;
  throw new InvalidArgumentError("Give a time above zero, such as 30s or 2m.");
}
