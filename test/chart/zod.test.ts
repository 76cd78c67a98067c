// `build` gets what zod's own parse gives, or the schema is refused.
import fc from "fast-check";
import { expect, it } from "vitest";
import { z } from "zod";
import { caseFor } from "../../src/authoring/choose-cases.js";
import { standAloneSchema } from "../../src/base/schema/load.js";
import { defaultsOf } from "../../src/base/schema/schema.js";
import { jsonSchemaOfZod } from "../../src/chart/values/from-zod.js";
import { ValuesSchemaError } from "../../src/chart/values/subschemas.js";
import { SEED } from "../support/arbitraries.js";

/** A schema's code, with values that it may take. */
const form = (code, values) => ({ code, values });

const SCALARS = [
  form("z.string()", fc.constantFrom("", "a")),
  form("z.int().min(0)", fc.constantFrom(0, 3, -1)),
  form('z.enum(["a", "b"])', fc.constantFrom("a", "b", "c")),
  form('z.string().default("x")', fc.constant("a")),
  form("z.boolean().default(true)", fc.boolean()),
  form("z.int().prefault(1)", fc.constant(2)),
];

const objectOf = (a, b, after = "") =>
  form(
    `z.strictObject({ a: ${a.code}, b: ${b.code} })${after}`,
    fc.record({ a: a.values, b: b.values }, { requiredKeys: [], noNullPrototype: true }),
  );

const { root } = fc.letrec((tie) => {
  const [inner, after] = [
    tie("any"),
    fc.constantFrom("", ".optional()", ".prefault({})", ".prefault({}).optional()", ".default({})"),
  ];
  return {
    any: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...SCALARS),
      fc.constantFrom(...SCALARS).map(({ code, values }) => form(`${code}.optional()`, values)),
      fc.tuple(inner, inner, after).map((parts) => objectOf(...parts)),
      inner.map(({ code, values }) =>
        form(`z.array(${code}).default([])`, fc.array(values, { maxLength: 2 })),
      ),
      inner.map(({ code, values }) =>
        form(
          `z.record(z.string(), ${code}).optional()`,
          values.map((key) => ({ key })),
        ),
      ),
      fc
        .tuple(inner, inner)
        .map(([a, b]) => form(`z.union([${a.code}, ${b.code}])`, fc.oneof(a.values, b.values))),
    ),
    root: fc.tuple(inner, inner).map(([a, b]) => objectOf(a, b)),
  };
});

it("for generated schemas and values", () => {
  const counts = { refused: 0, compared: 0 };
  for (const [seed, { code, values }] of fc.sample(root, { seed: SEED, numRuns: 600 }).entries()) {
    const written = new Function("z", `return ${code}`)(z);
    let schema;
    try {
      schema = standAloneSchema(jsonSchemaOfZod(written), (_, message) => new Error(`${code}: ${message}`));
    } catch (thrown) {
      if (!(thrown instanceof ValuesSchemaError)) throw thrown;
      counts.refused++;
      continue;
    }
    for (const file of fc.sample(values, { seed, numRuns: 10 })) {
      const ours = caseFor({ source: { schema, defaults: defaultsOf(schema) } }, file).app?.values;
      const theirs = written.safeParse(file).data;
      const about = `${code} on ${JSON.stringify(file)}`;
      // zod does not check a default, and fleetc also makes a required map out of the defaults inside it.
      if (ours) expect(written.safeParse(ours).data, about).toEqual(ours);
      // zod drops an optional map whose prefault is not valid, and fleetc refuses the values.
      const mayRefuse = code.includes(".prefault({}).optional()");
      if (theirs && written.safeParse(theirs).success && (ours || !mayRefuse))
        expect(ours, about).toEqual(theirs);
      counts.compared += theirs ? 1 : 0;
    }
  }
  expect(counts.refused).toBeGreaterThan(50);
  expect(counts.compared).toBeGreaterThan(500);
});
