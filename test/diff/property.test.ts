import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { writeYaml } from "../../src/base/yaml/write.js";
import { diffOf, object, workload } from "./support.js";

const SETTINGS = { seed: 7, numRuns: 300 };
const CLUSTERS = ["a/x/c1", "a/x/c2", "b/y/c1"];
const MAIN = "spec.template.spec.containers[name=main]";

// A cluster's meaning is a flat table of these, so the expected changes need no diff to work out.
const word = fc.constantFrom("no", "1", "1.0", "", "a b", "ü", "x: y", "#z");
const FIELDS = {
  "spec.replicas": fc.integer({ min: 1, max: 3 }),
  'metadata.labels["a.b/c"]': word,
  "metadata.annotations.note": word,
  [`${MAIN}.resources.limits.cpu`]: fc.constantFrom("1", "2", "500m"),
  [`${MAIN}.env[name=A]`]: word,
  [`${MAIN}.env[name=B]`]: word,
  [`${MAIN}.args[--one]`]: word,
  [`${MAIN}.args[--two]`]: word,
};
const meaning = fc.record(FIELDS, { requiredKeys: [], noNullPrototype: true });
const fleet = fc.tuple(...CLUSTERS.map(() => meaning));

function deployment(table, spelling) {
  const [replicas, label, note, cpu, a, b, one, two] = Object.keys(FIELDS).map((field) => table[field]);
  const given = (pairs) => Object.entries(pairs).filter(([, value]) => value !== undefined);
  const limit = spelling % 2 ? { 1: 1, 2: "2000m", "500m": 0.5 }[cpu] : cpu;
  const container = {
    resources: { limits: { cpu: limit, memory: spelling % 2 ? "1024Mi" : "1Gi" } },
    env: given({ A: a, KEPT: "1", B: b }).map(([name, value]) => ({ name, value })),
    args: given({ one, kept: "1", two }).map(([flag, value]) => `--${flag}=${value}`),
  };
  const metadata = { name: "thing", labels: { "a.b/c": label }, annotations: { note } };
  return JSON.parse(JSON.stringify({ ...workload(container, { replicas }), metadata }));
}

const WRITERS = [
  writeYaml,
  (value) => JSON.stringify(value),
  (value) =>
    stringify(value, { version: "1.1", sortMapEntries: (a, b) => (a.key.value < b.key.value ? 1 : -1) }),
  (value) => stringify(value, { defaultStringType: "QUOTE_SINGLE", collectionStyle: "flow" }),
];
const spelling = fc.nat(WRITERS.length - 1);

const output = (tables, way) =>
  Object.fromEntries(
    tables.map((table, index) => [
      `clusters/${CLUSTERS[index]}/app/${way}.yaml`,
      WRITERS[way](deployment(table, way)),
    ]),
  );

it("is empty for two spellings of one fleet", async () => {
  await fc.assert(
    fc.asyncProperty(fleet, spelling, spelling, async (tables, one, other) => {
      expect((await diffOf(output(tables, one), output(tables, other))).text).toBe("No changes.");
    }),
    SETTINGS,
  );
});

it("lists exactly the fields that differ, each with its clusters and its new value", async () => {
  const nearby = fc.tuple(fleet, fleet, fc.boolean());
  await fc.assert(
    fc.asyncProperty(nearby, spelling, spelling, async ([before, edits, small], one, other) => {
      const after = small ? before.with(0, { ...before[0], ...edits[0] }) : edits;
      const expected = CLUSTERS.flatMap((cluster, index) =>
        Object.keys(FIELDS)
          .filter((field) => before[index][field] !== after[index][field])
          .map((field) => `${cluster} ${field} ${after[index][field]}`),
      );
      const bare = (value) => String(value?.value ?? value).replace(/^--\w+=/, "");
      const found = (await diffOf(output(before, one), output(after, other))).changes.flatMap(
        ({ targets, field, after }) =>
          targets.map((cluster) => `${cluster} ${field.replace(/\]\.value$/, "]")} ${bare(after)}`),
      );
      expect(found.sort()).toEqual(expected.sort());
    }),
    SETTINGS,
  );
});

const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      null,
      0,
      1,
      true,
      "",
      "a",
      "--a",
      "--a=1",
      "--b=1",
      "a\nb",
      "a\nb\n",
      '{"a":1}',
      '{"a": 1}',
    ),
    fc.array(tie("json"), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom("name", "key", "value", "x"), tie("json"), { noNullPrototype: true }),
  ),
}));

/** A value, and one that differs from it in one place at most. */
const neighbours = fc.tuple(json, json, fc.array(fc.nat(5), { maxLength: 4 })).map(([value, other, way]) => {
  const change = (part, [step, ...rest]) => {
    const keys = typeof part === "object" && part !== null ? Object.keys(part) : [];
    if (step === undefined || keys.length === 0) return Array.isArray(part) ? part.toReversed() : other;
    const key = keys[step % keys.length];
    return Object.assign(structuredClone(part), { [key]: change(part[key], rest) });
  };
  return [value, change(value, way)];
});

it("is empty exactly when any two values of a custom resource are equal", async () => {
  const file = (spec) => ({ "clusters/a/x/c1/app/a.yaml": object("example.com/v1", "Thing", { spec }) });
  await fc.assert(
    fc.asyncProperty(neighbours, async ([before, after]) => {
      const { changes, text } = await diffOf(file(before), file(after));
      expect(changes.length === 0).toBe(isDeepStrictEqual(before, after));
      expect(text === "No changes.").toBe(changes.length === 0);
    }),
    { ...SETTINGS, numRuns: 1500 },
  );
});
