// A project's own TypeScript lets a region be reused, and never makes it stale. Each run is a process of its own.
import { rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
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

test("code that reads only the project does not run again, under cdk8s either", async () => {
  const cwd = folder({ "cdk8s.yaml": "output: .cdk8s" });
  save(cwd, FIRST, { code: '(console.log("the chart ran"), "")' });
  expect((await fleetc(["synth"], { cwd })).stderr).toContain("the chart ran");
  for (const [command, env] of [["synth"], ["check"], ["check"], ["synth", { CDK8S_OUTDIR: ".cdk8s" }]]) {
    const { code, stderr } = await fleetc([command], { cwd, env });
    expect([code, stderr.includes("the chart ran"), stderr.includes("[first]")]).toEqual([0, false, true]);
  }
  expect(Object.keys(readTree(join(cwd, ".cdk8s")))).toEqual(["see-dist.yaml"]);
});

describe("what code reads by itself", () => {
  const PACKAGE = { "node_modules/words/package.json": '{"main": "index.js"}' };
  const fromPackage = 'import words from "words";';

  /** Whether the chart ran, and what it gave, in each of three runs. The word changes before the last. */
  async function runsOf(outside, files = () => ({})) {
    const cwd = folder();
    save(cwd, FIRST, { ...outside, code: `(console.log("the chart ran"), String(${outside.code}))` });
    const runs = [];
    for (const word of ["first", "first", "second"]) {
      writeTree(cwd, { "word.txt": word, ...files(word) });
      const { warnings, files: dist } = await synth(cwd, "dist", [], { WORD: word });
      runs.push([warnings.includes("the chart ran"), /outside: (.*)/.exec(Object.values(dist).join())[1]]);
    }
    return runs;
  }

  test.each([
    ["a variable", { code: "process.env.WORD" }],
    [
      "a variable, through a library",
      {
        imports: 'import * as kplus from "cdk8s-plus-28";',
        code: 'kplus.EnvValue.fromProcess("WORD").value',
      },
    ],
    [
      "a file",
      { imports: 'import { readFileSync } from "node:fs";', code: 'readFileSync("word.txt", "utf8")' },
    ],
    [
      "a file, through a library",
      {
        imports: 'import { ConfigMap } from "cdk8s-plus-28";',
        code: '((map) => (map.addFile("word.txt"), map.data["word.txt"]))(new ConfigMap(chart, "file"))',
      },
    ],
    [
      "a package, and what it requires",
      { imports: fromPackage, code: "words.word" },
      (word) => ({
        ...PACKAGE,
        "node_modules/words/index.js": 'module.exports = require("./inner.js");',
        "node_modules/words/inner.js": `exports.word = "${word}";`,
      }),
    ],
  ])("%s is recorded", async (_, outside, files) => {
    expect(await runsOf(outside, files)).toEqual([
      [true, "first"],
      [false, "first"],
      [true, "second"],
    ]);
  });

  test.each([
    ["the clock", { code: 'new Date().getTime() > 0 && "same"' }],
    ["chance", { imports: 'import { randomBytes } from "node:crypto";', code: 'randomBytes(1) && "same"' }],
    [
      "another program",
      { imports: 'import { execSync } from "node:child_process";', code: 'execSync("printf same")' },
    ],
    [
      "a library's program",
      { imports: 'import { Yaml } from "cdk8s";', code: 'Yaml.load("word.txt") && "same"' },
    ],
    ["the whole environment", { code: 'Object.keys(process.env) && "same"' }],
    [
      "an ES module that Node loads",
      { imports: 'import { word as same } from "../../same.mjs";', code: "same" },
      () => ({ "same.mjs": 'export const word = "same";' }),
    ],
  ])("%s makes it run every time", async (_, outside, files) => {
    expect(await runsOf(outside, files)).toEqual([
      [true, "same"],
      [true, "same"],
      [true, "same"],
    ]);
  });

  test("words that read nothing do not", async () => {
    const code = '({ process: "same", random: new Date(0) }).process';
    expect((await runsOf({ code })).map(([ran]) => ran)).toEqual([true, false, false]);
  });
});
