import fc from "fast-check";
import { expect, it } from "vitest";
import { pack, unpack } from "../../src/inventory/pack.js";

it("gives back any data, after a trip through JSON", () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      const data = JSON.parse(JSON.stringify({ value }));
      expect(unpack(JSON.parse(JSON.stringify(pack(data))))).toEqual(data);
    }),
    { seed: 1, examples: [[JSON.parse('{"__proto__": [-1, {}]}')]] },
  );
});

it("holds equal parts once, whatever the order of their keys", () => {
  const packed = pack([
    { a: "text", b: [1] },
    { b: [1], a: "text" },
  ]);
  const [first, second] = unpack(packed);
  expect(first).toBe(second);
  expect(packed.filter((entry) => entry === "text")).toHaveLength(1);
});
