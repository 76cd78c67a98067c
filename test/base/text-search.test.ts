import fc from "fast-check";
import { expect, test } from "vitest";
import { textSearch } from "../../src/base/text-search.js";
import { SEED } from "../support/arbitraries.js";

test("finds what a search for each text by itself finds, in order", () => {
  const text = (maxLength) => fc.string({ unit: fc.constantFrom("a", "b"), minLength: 1, maxLength });
  const law = fc.property(fc.uniqueArray(text(7)), text(30), (texts, within) => {
    const longestFirst = texts.toSorted((a, b) => b.length - a.length);
    const expected = [...within].flatMap((_, index) =>
      longestFirst.filter((one) => within.startsWith(one, index)).map((one) => ({ text: one, index })),
    );
    expect([...textSearch(texts)(within)]).toEqual(expected);
  });
  fc.assert(law, { seed: SEED });
});
