import fc from "fast-check";
import { expect, it } from "vitest";
import { matchesPattern } from "../../src/terraform/policy.js";
import { SEED } from "../support/arbitraries.js";

const word = (...letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 6 });

it("matches a name as a regular expression with . and .* would", () => {
  const property = fc.property(word("a", "b", ".", "*", "?"), word("a", "b", "."), (pattern, name) => {
    const source = pattern.replaceAll(".", "\\.").replaceAll("?", ".").replaceAll("*", ".*");
    expect(matchesPattern(pattern, name)).toBe(new RegExp(`^${source}$`).test(name));
  });
  fc.assert(property, { seed: SEED, numRuns: 5000 });
});

it.each([
  ["mc-*", "mc-?", true],
  ["mc-?", "mc-*", false],
  ["mc-??", "mc-?1", true],
  ["mc-1", "mc-?", false],
])("says whether %s covers the pattern %s", (wide, narrow, covers) => {
  expect(matchesPattern(wide, narrow)).toBe(covers);
});
