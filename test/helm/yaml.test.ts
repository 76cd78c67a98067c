// Helm is the oracle for what a file of values means.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { toJson } from "../../src/base/yaml/node.js";
import { parseSingleDocument } from "../../src/base/yaml/read.js";
import { demoChart, valuesSeen } from "../sources/fleet.js";
import { SEED } from "../support/arbitraries.js";
import { folder } from "../support/files.js";
import { HELMS, helmTemplate } from "../support/helm.js";
import { missing } from "../support/programs.js";

const pick = (...texts) => fc.constantFrom(...texts);
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(" "));

const scalar = fc.oneof(
  joined(
    pick("", "", "!", "!!str", "!custom", "!!merge", "!!map"),
    pick("12", "1.10", "yes", "~", "0x1F", "a b", '"7"'),
  ),
  pick(
    "!!int '12'",
    "!!float 1",
    '!!bool "no"',
    "!!null ''",
    "!!binary aGk=",
    "!!timestamp 2001-01-01",
    "!= ",
  ),
);

const { value } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, tie("list"), tie("map"), pick("*first ", "*second ")),
  list: joined(
    pick("", "!!seq", "!custom"),
    fc.array(tie("value"), { maxLength: 3 }).map((items) => `[${items.join(", ")}]`),
  ),
  map: joined(
    pick("", "!!map", "!custom", "!!set"),
    fc
      .uniqueArray(
        fc.oneof(
          fc.tuple(pick("a", "b", "c", "!custom yes"), tie("value")),
          fc.tuple(pick("<<", "!!merge <<"), pick("*first ", "*second ", "[*first , *second ]")),
        ),
        { selector: ([key]) => key, maxLength: 4 },
      )
      .map((entries) => `{${entries.map((entry) => entry.join(": ")).join(", ")}}`),
  ),
}));

describe.skipIf(missing(...HELMS)).each(HELMS)("with %s", (helm) => {
  test("generated values with tags, anchors and merges are read as Helm reads them", async () => {
    const samples = fc.sample(value, { seed: SEED, numRuns: 500 });
    const text = `anchors: [&first {a: 1, b: 1}, &second {b: 2, c: 2}]\nsamples:\n${samples.map((one) => `- ${one}\n`).join("")}`;
    const theirs = valuesSeen({ objects: await helmTemplate(folder(demoChart()), text, { helm }) }).samples;
    const ours = toJson(parseSingleDocument(text, "values.yaml", { asHelm: true })).samples;
    for (const [index, sample] of samples.entries()) expect(ours[index], sample).toEqual(theirs[index]);
  });
});
