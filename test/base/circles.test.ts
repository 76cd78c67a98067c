import fc from "fast-check";
import { expect, test } from "vitest";
import { findCircles } from "../../src/base/circles.js";
import { SEED } from "../support/arbitraries.js";

test("two nodes share a group if each reaches the other, and a group follows those that it reaches", () => {
  const node = fc.constantFrom(..."abcdefg");
  const property = fc.property(fc.array(fc.tuple(node, node)), (edges) => {
    const reachedFrom = (start) => {
      const reached = new Set([start]);
      for (const one of reached) for (const [from, to] of edges) if (from === one) reached.add(to);
      return reached;
    };
    const groups = findCircles(edges);
    const indexOf = (one) => groups.findIndex((group) => group.includes(one));
    expect(groups.flat().sort()).toEqual([...new Set(edges.flat())].sort());
    for (const a of groups.flat()) {
      for (const b of reachedFrom(a)) {
        expect(indexOf(b)).toBeLessThanOrEqual(indexOf(a));
        expect(indexOf(a) === indexOf(b)).toBe(reachedFrom(b).has(a));
      }
    }
  });
  fc.assert(property, { seed: SEED });
});

test("a chain of 50,000 needs no deep stack", () => {
  const edges = Array.from({ length: 50_000 }, (_, index) => [`${index + 1}`, `${index}`]);
  expect(findCircles(edges)).toHaveLength(50_001);
});
