// Any code gives what plain JavaScript gives, in a filled template and in Helm, or is refused at its own line.
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { SEED, valuesFor } from "../support/arbitraries.js";
import { HELMS } from "../support/helm.js";
import { missing } from "../support/programs.js";
import { FOLLOWED, REFUSED } from "./law/aliasing.js";
import { EVERYDAY, VALUE_SETS } from "./law/everyday.js";
import { FIRST_LINE, helmResults, outcomesOf, SCHEMA } from "./law/harness.js";
import { programs } from "./law/programs.js";

const scale = Number(process.env.PROPERTY_SCALE ?? 1);
const seed = Number(process.env.PROPERTY_SEED ?? SEED);

/** As text with sorted keys, so that `__proto__` counts like any key. */
const spelt = (value) =>
  JSON.stringify(value, (_, part) =>
    part && typeof part === "object" && !Array.isArray(part)
      ? { entries: Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)) }
      : part,
  );

const report = ({ code, values, expected }, got) =>
  `${code}\n  values: ${JSON.stringify(values)}\n  expected: ${expected.thrown ?? JSON.stringify(expected.spec)}\n  got: ${JSON.stringify(got)}`;

async function breachesIn(outcomes) {
  const accepted = outcomes.filter(({ refused }) => !refused);
  const isRight = ({ expected }, got) => !expected.thrown && spelt(got) === spelt(expected.spec);
  const breaches = accepted.filter((one) => !isRight(one, one.filled)).map((one) => report(one, one.filled));
  for (const helm of HELMS) {
    const rendered = await helmResults(accepted, helm);
    const wrong = accepted.filter((one) => !isRight(one, rendered.get(one.values.id)));
    breaches.push(...wrong.map((one) => `${helm}: ${report(one, rendered.get(one.values.id))}`));
  }
  for (const one of outcomes.filter(({ refused }) => refused)) {
    const { at, message, remedy } = one.refused;
    const isInCode = at.line >= FIRST_LINE && at.line < FIRST_LINE + one.code.split("\n").length;
    // The comparison with the plain run is a last resort, which Helm's users do not have.
    if (!isInCode || !remedy || (/comes out differently|failed:/.test(message) && !one.expected.thrown))
      breaches.push(report(one, one.refused));
  }
  return breaches;
}

/** Helm stops at the first refusal, so each needs a run of its own. */
async function expectHelmToRefuse(outcomes) {
  for (const one of outcomes) {
    const { file } = one.refused.at;
    await expect(helmResults([one]), report(one, one.refused)).rejects.toThrow(
      new RegExp(`${file}:\\d+:\\d+: `),
    );
  }
}

describe.skipIf(missing(...HELMS))("the plain run, the fill and Helm agree", () => {
  it("on everyday code, none of which is refused", async () => {
    const outcomes = await outcomesOf(EVERYDAY.map((code) => ({ code, valueSets: VALUE_SETS })));
    const refused = outcomes.filter(({ refused }) => refused);
    expect(refused.filter(({ expected }) => !expected.thrown).map((one) => report(one, one.refused))).toEqual(
      [],
    );
    expect(await breachesIn(outcomes)).toEqual([]);
    expect(refused.length).toBeGreaterThan(0);
    await expectHelmToRefuse(refused);
  });

  it("on shared objects, errors, numbers as keys, grouping and sorting", async () => {
    const repeated = {
      ...VALUE_SETS[1],
      words: ["bb", "a", "cc", "", "a"],
      numbers: [1, 0, 2, 1, -1],
      debug: true,
      tls: true,
    };
    const valueSets = [...VALUE_SETS, repeated];
    const outcomes = await outcomesOf(FOLLOWED.map((code) => ({ code, valueSets })));
    expect([
      ...new Set(
        outcomes.filter(({ refused }) => refused).map((one) => `${one.code}: ${one.refused.message}`),
      ),
    ]).toEqual([]);
    expect(await breachesIn(outcomes)).toEqual([]);
  });

  it("or the code is refused at its line, where Helm would hold a copy or a package would act once", async () => {
    const outcomes = await outcomesOf(REFUSED.map(([code]) => ({ code, valueSets: VALUE_SETS.slice(0, 1) })));
    for (const [index, { code, isStatic, refused }] of outcomes.entries()) {
      expect
        .soft(isStatic && `${refused.message} ${refused.remedy}`, code)
        .toEqual(expect.stringMatching(REFUSED[index][1]));
      expect.soft(refused?.at.line, code).toBe(FIRST_LINE);
    }
  });

  it(
    "on random expressions and statements, with random values",
    async () => {
      const valueSets = fc.array(valuesFor(SCHEMA, { removable: false }), { minLength: 2, maxLength: 2 });
      const cases = fc.record({
        code: programs,
        valueSets: valueSets.map((sets) => [...sets, ...VALUE_SETS.slice(1, 3)]),
      });
      const outcomes = await outcomesOf(fc.sample(cases, { seed, numRuns: 100 * scale }));
      expect(await breachesIn(outcomes)).toEqual([]);
      const refused = outcomes.filter(({ refused }) => refused);
      expect(refused.length / outcomes.length).toBeLessThan(0.2);
      await expectHelmToRefuse(refused.filter(({ isStatic }) => !isStatic).slice(0, 10 * scale));
    },
    180_000 * scale,
  );
});
