// A project's own TypeScript may let a run end early, and never makes it wrong. Each run is a process of its own.
import { rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Project } from "../../src/base/project.js";
import { recordCode } from "../../src/sources/code-reads.js";
import { folder, readTree, writeTree } from "../support/files.js";
import { fleetc } from "../support/processes.js";

/** Each choice is one thing that a person might edit. */
const CHOICES = {
  chart: ["a", "b"],
  imported: ["a", "b"],
  json: ["a", "b"],
  file: ["a", "b"],
  crd: ["a", "b"],
  linked: ["one", "two"],
  shadowed: [false, true],
  ruleImport: ["a", "b"],
  secondRule: [false, true],
  chartRule: [false, true],
  schema: ["a", "b"],
  manifest: [false, true],
};

const rule = (message) =>
  `export default { description: "Says a word.", severity: "warning", check: ({ cluster, report }) => report(cluster, { message: ${message} }) };`;

/** A file that is undefined is absent. `outside` is an expression that the chart puts into its ConfigMap. */
function filesFor(chosen, outside) {
  const crd = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "pools.example.com", labels: { chosen: chosen.crd } },
    spec: {
      group: "example.com",
      scope: "Namespaced",
      names: { kind: "Pool", plural: "pools" },
      versions: [
        { name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } },
      ],
    },
  };
  return {
    "config/defaults.yaml": "git: {repo: 'file:///r'}\napps: {own: {}, plain: {chart: {manifests: plain}}}",
    "config/test/one.yaml": "clusters: {a: {}}",
    "charts/own/chart.ts": `import * as f from "fleetc";
      ${outside.imports ?? ""}
      import { word } from "../../lib/word";
      import { linked } from "./linked.js";
      import json from "./data.json";
      export default f.defineConcreteChart({
        description: "Shows what it read.",
        build(chart, { given }) {
          const data = { own: "${chosen.chart}", word, linked, json: json.word, file: f.file("text.txt"), given, outside: ${outside.code} };
          f.manifest(chart, { apiVersion: "v1", kind: "ConfigMap", data });
          f.crd(chart, new URL("crd.yaml", import.meta.url));
        },
      });`,
    "charts/own/values.schema.json": JSON.stringify({
      type: "object",
      properties: { given: { type: "string", default: chosen.schema } },
    }),
    "charts/own/data.json": JSON.stringify({ word: chosen.json }),
    "charts/own/text.txt": chosen.file,
    "charts/own/crd.yaml": JSON.stringify(crd),
    "charts/own/said.rule.ts": chosen.chartRule ? rule('"from the chart"') : undefined,
    "lib/word/index.ts": `export const word = "${chosen.imported}";`,
    "lib/word.ts": chosen.shadowed ? 'export const word = "shadow";' : undefined,
    ...Object.fromEntries(
      ["one", "two"].flatMap((name) => [
        [`lib/${name}/linked.ts`, 'export { linked } from "./beside.js";'],
        [`lib/${name}/beside.ts`, `export const linked = "${name}";`],
      ]),
    ),
    "rules/first.ts": `import { said } from "./helpers/said.js";\n${rule("said")}`,
    "rules/helpers/said.ts": `export const said = "${chosen.ruleImport}";`,
    "rules/second.ts": chosen.secondRule ? rule('"the second"') : undefined,
    "plain/one.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: one}}",
    "plain/two.yaml": chosen.manifest
      ? "{apiVersion: v1, kind: ConfigMap, metadata: {name: two}}"
      : undefined,
  };
}

function save(cwd, chosen, outside = { code: '""' }) {
  for (const [path, content] of Object.entries(filesFor(chosen, outside))) {
    if (content === undefined) rmSync(join(cwd, path), { force: true });
    else {
      writeTree(cwd, { [path]: content });
      utimesSync(join(cwd, path), 1, 1);
    }
  }
  rmSync(join(cwd, "charts/own/linked.ts"), { force: true });
  symlinkSync(`../../lib/${chosen.linked}/linked.ts`, join(cwd, "charts/own/linked.ts"));
}

const FIRST = Object.fromEntries(Object.entries(CHOICES).map(([name, [first]]) => [name, first]));

async function synth(cwd, out, flags = [], env = {}) {
  const { code, stderr } = await fleetc(["synth", "--warnings=all", `--out=${out}`, ...flags], { cwd, env });
  expect(code, stderr).toBe(0);
  return { files: readTree(join(cwd, out)), warnings: stderr.replace(/^(?:Compiled|Removed) .*\n/gm, "") };
}

test("a cached run equals one without the cache after each random edit of charts, rules and what they read", async () => {
  const names = Object.keys(CHOICES);
  const [order] = fc.sample(fc.shuffledSubarray(names, { minLength: names.length }), {
    seed: Number(process.env.PROPERTY_SEED ?? 27),
    numRuns: 1,
  });
  // Once lib/word.ts is there, an edit to the file that it hides changes nothing.
  order.push(...order.splice(order.indexOf("shadowed"), 1));
  const cwd = folder();
  let chosen = FIRST;
  save(cwd, chosen);
  let before = await synth(cwd, "dist");
  for (const name of order) {
    chosen = { ...chosen, [name]: CHOICES[name][1] };
    save(cwd, chosen);
    const [cached, fresh] = await Promise.all([synth(cwd, "dist"), synth(cwd, "fresh", ["--no-cache"])]);
    expect(cached, name).toEqual(fresh);
    expect(cached, name).not.toEqual(before);
    before = cached;
  }
});

test("code that reads only the project lets a run end early, under cdk8s too, and does not run", async () => {
  const cwd = folder({ "cdk8s.yaml": "output: .cdk8s" });
  save(cwd, FIRST, { code: '(console.log("the chart ran"), "")' });
  expect((await fleetc(["synth"], { cwd })).stderr).toContain("the chart ran");
  for (const [command, env] of [["synth"], ["check"], ["check"], ["synth", { CDK8S_OUTDIR: ".cdk8s" }]]) {
    const { code, stderr } = await fleetc([command], { cwd, env });
    expect([code, stderr.includes("the chart ran"), stderr.includes("[first]")]).toEqual([0, false, true]);
  }
  expect(Object.keys(readTree(join(cwd, ".cdk8s")))).toEqual(["see-dist.yaml"]);
});

test.each([
  ["the environment", { code: "process.env.WORD" }],
  [
    "a file",
    { imports: 'import { readFileSync } from "node:fs";', code: 'readFileSync("word.txt", "utf8")' },
  ],
])("code that reads %s by itself runs every time", async (_, outside) => {
  const cwd = folder();
  save(cwd, FIRST, outside);
  for (const word of ["first", "second"]) {
    writeTree(cwd, { "word.txt": word });
    expect(Object.values((await synth(cwd, "dist", [], { WORD: word })).files).join()).toContain(
      `outside: ${word}`,
    );
  }
});

describe("what code can read", () => {
  const isUnknown = (code) => {
    const project = new Project(folder({ "a.ts": code }));
    recordCode(project, "a.ts");
    return project.hasUnknownReads;
  };

  test.each([
    "const { env } = process",
    "const a = b ? process : c",
    "const a = `${Date.now()}`",
    "Math.random()",
    'Math["random"]()',
    "a.localeCompare(b)",
    'await import("./b.js")',
    'const a = require("a")',
    'import a from "a-package"',
    'export * from "./missing.js"',
    "const here = import.meta.url",
    'new cdk8s.Include(chart, "a", { url })',
    'Yaml.load("a.yaml")',
    'map.addFile("a")',
    "globalThis.a",
  ])("is unknown for %s", (code) => expect(isUnknown(code)).toBe(true));

  test.each([
    '// The process starts on a Date.\nconst a = "a random process"',
    "const a = { global: values.global, process: b?.process }",
    'import { z } from "zod"; import type { Values } from "fleetc"',
    'f.file(new URL("a.txt", import.meta.url))',
  ])("is known for %s", (code) => expect(isUnknown(code)).toBe(false));
});
