import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { toJson } from "../../../src/base/yaml/node.js";
import { parseDocuments } from "../../../src/base/yaml/parse.js";
import { readQuickly } from "../../../src/base/yaml/read-quickly.js";

/** Undefined for a text that is refused, or that gets a warning. */
function readFully(text) {
  try {
    const repeatedKeys = [];
    const documents = [...parseDocuments(text, "test", { repeatedKeys })].map(toJson);
    return repeatedKeys.length === 0 ? documents : undefined;
  } catch {
    return undefined;
  }
}

const SCALARS = [
  "a",
  "a b",
  "yes",
  "No",
  "~",
  "null",
  "",
  "012",
  "0x1F",
  "1_000",
  "1e3",
  "1.10",
  ".5",
  "-0",
  "2001-01-01",
  "1:30",
  "'no'",
  '"1"',
  "'it''s'",
  '"\\u00e9\\n"',
  "a#b",
  "a # c",
  "é",
  "=",
  "<<",
  "__proto__",
  "[a, on]",
  "{a: 1, b}",
  "[]",
  "{}",
  "!!str 1",
  "! 1",
  "&x a",
  "*x",
  ".inf",
  "? a",
  "- a",
  "a: b",
  "[a: 1]",
  "'a\n\n  b'",
];
const BLOCKS = ["|", "|-", "|+", ">", ">-", ">+", "|2"];

const lines = fc.array(
  fc.tuple(
    fc.constantFrom("", "", "  ", "  ", "    ", " "),
    fc.oneof(
      fc
        .tuple(
          fc.constantFrom("", "- "),
          fc.constantFrom(...SCALARS, "k1", "k2", "k3", "k4"),
          fc.constantFrom(...SCALARS, ...BLOCKS),
        )
        .map(([dash, key, value]) => `${dash}${key}: ${value}`),
      fc
        .tuple(fc.constantFrom("k1", "k2", "k3"), fc.constantFrom("", ...BLOCKS, ...SCALARS))
        .map((pair) => pair.join(": ")),
      fc.constantFrom(...SCALARS, "", "# note", "---"),
    ),
  ),
  { maxLength: 5 },
);

test("whatever both readers take, they read alike", () => {
  let compared = 0;
  fc.assert(
    fc.property(lines, (some) => {
      const text = some.map((line) => `${line.join("")}\n`).join("");
      const [quick, full] = [readQuickly(text), readFully(text)];
      if (quick === undefined || full === undefined) return;
      compared++;
      expect(quick, text).toEqual(full);
    }),
    { seed: 18, numRuns: 20_000 },
  );
  expect(compared).toBeGreaterThan(3000);
});

test("it takes what another library writes, in any style", () => {
  const text = fc.stringMatching(/^[ -~\né]*$/);
  const value = fc.dictionary(fc.stringMatching(/^k[a-z]*$/), fc.oneof(text, fc.integer(), fc.array(text)));
  const style = fc.constantFrom("PLAIN", "BLOCK_FOLDED", "BLOCK_LITERAL", "QUOTE_SINGLE", "QUOTE_DOUBLE");
  fc.assert(
    fc.property(value, style, (data, defaultStringType) => {
      const written = stringify(data, {
        defaultStringType,
        defaultKeyType: "PLAIN",
        lineWidth: 20,
        version: "1.1",
      });
      expect(readQuickly(written), written).toEqual(readFully(written));
    }),
    { seed: 18, numRuns: 2000 },
  );
});

test.each([
  "a: 1\na: 2",
  "a: &x 1\nb: *x",
  "<<: {a: 1}",
  "a: !!int 1",
  "~: a",
  "{{ a }}: b",
  "a: .inf",
  "a: [",
  "a: 1\n<<<<<<< HEAD",
])("%j is left to the other reader", (text) => expect(readQuickly(text)).toBeUndefined());
