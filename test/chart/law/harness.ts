// Runs a piece of code three ways: as plain JavaScript with nothing of fleetc in it, as a filled template, and in Helm.
import { join } from "node:path";
import { Project } from "../../../src/base/project.js";
import { writeYaml } from "../../../src/base/yaml/write.js";
import { withSortedKeys } from "../../../src/chart/operators/documents.js";
import { openTypeScriptChart } from "../../../src/sources/typescript.js";
import { folder, writeTree } from "../../support/files.js";
import { helmTemplate } from "../../support/helm.js";

const text = { type: "string" };
const integer = { type: "integer" };
const list = (items) => ({ type: "array", items });
const record = (properties, required = []) => ({ type: "object", properties, required });

export const SCHEMA = record(
  {
    id: text,
    name: text,
    slug: { type: "string", pattern: "^[a-z0-9-]*$" },
    tag: text,
    replicas: integer,
    port: { type: "integer", minimum: 0, maximum: 65535 },
    limit: integer,
    ratio: { type: "number" },
    debug: { type: "boolean" },
    tls: { type: "boolean" },
    either: { type: ["integer", "string"] },
    words: list(text),
    extra: list(text),
    numbers: list(integer),
    hosts: list(
      record({ name: text, public: { type: "boolean" }, port: integer, paths: list(text) }, ["name"]),
    ),
    env: { type: "object", additionalProperties: text },
    labels: { type: "object", additionalProperties: text },
    db: record({ user: text, password: text, pool: record({ size: integer }) }, ["user"]),
    anything: {},
  },
  ["id", "name", "slug", "replicas", "port", "debug", "words", "numbers", "hosts", "env"],
);

const NAMES = Object.keys(SCHEMA.properties).join(", ");

/** The code is the body of a function, and starts on this line of chart.ts. */
export const FIRST_LINE = 4;

/** A package that fleetc does not rewrite. */
const HELPERS = `let id = 0; const registered = [];
exports.shout = (text) => text.toUpperCase();
exports.grant = function grant(role) { role.verbs.push("delete"); };
exports.register = function register(name) { registered.push(name); };
exports.nextId = function nextId() { return id++; };
exports.append = (list, item) => list.push(item);`;

function freshHelpers() {
  const exports = {};
  new Function("exports", HELPERS)(exports);
  return exports;
}

const chartFor = (code) => `import * as f from "fleetc";
import { createHash } from "node:crypto"; import * as helpers from "helpers";
function run(values) { const { ${NAMES} } = values; {
${code}
} }
export default f.chart({ description: "A test.", build(chart, values) {
  f.manifest(chart, { apiVersion: "example.com/v1", kind: "Result", metadata: { name: values.id }, spec: { result: run(values) } });
} });`;

/** A manifest holds no null, undefined or -0. */
function asManifest(value) {
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error("not JSON");
  if (typeof value !== "object" || value === null) return value === 0 ? 0 : (value ?? undefined);
  if (Array.isArray(value)) return value.map(asManifest).filter((item) => item !== undefined);
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, child]) =>
      asManifest(child) === undefined ? [] : [[key, asManifest(child)]],
    ),
  );
}

async function plainRun(code, values) {
  const { createHash } = await import("node:crypto");
  try {
    const run = new Function(
      "values",
      "createHash",
      "helpers",
      `"use strict"; const { ${NAMES} } = values; { ${code} }`,
    );
    return { spec: asManifest({ result: run(withSortedKeys(values), createHash, freshHelpers()) }) };
  } catch (thrown) {
    return { thrown };
  }
}

const problemOf = (thrown) => {
  if (thrown.name !== "InputError") throw thrown;
  return thrown.problems[0];
};

/**
 * One outcome for each program and each of its sets of values: `expected` from JavaScript, and either `refused`, a
 * problem, or `filled`. A program that is refused for all values has `isStatic`.
 */
export async function outcomesOf(programs) {
  const files = programs.flatMap(({ code }, index) => [
    [`charts/c${index}/chart.ts`, chartFor(code)],
    [`charts/c${index}/values.schema.json`, JSON.stringify(SCHEMA)],
  ]);
  const project = folder({ ...Object.fromEntries(files), "node_modules/helpers/index.js": HELPERS });
  const outcomes = [];
  for (const [index, { code, valueSets }] of programs.entries()) {
    const source = await openTypeScriptChart(new Project(project), `c${index}`, undefined).catch(problemOf);
    const chart = source.printHelmChart?.();
    for (const [number, given] of valueSets.entries()) {
      const values = { ...given, id: `c${index}v${number}` };
      const outcome = { code, values, chart, expected: await plainRun(code, values) };
      const app = {
        name: "app",
        namespace: "app",
        values,
        valueLayers: [],
        settings: {},
        cluster: { settings: {} },
        source,
      };
      try {
        outcomes.push(
          chart
            ? { ...outcome, filled: source.render(app).objects[0].spec }
            : { ...outcome, refused: source, isStatic: true },
        );
      } catch (thrown) {
        outcomes.push({ ...outcome, refused: problemOf(thrown) });
      }
    }
  }
  return outcomes;
}

/** What Helm renders for some outcomes, by id. One run takes them all, as the dependencies of one chart. */
export async function helmResults(outcomes, helm = "helm") {
  const parent = folder({ "Chart.yaml": "{apiVersion: v2, name: all, version: 1.0.0}" });
  for (const { chart, values } of outcomes) {
    const own = { "Chart.yaml": `{apiVersion: v2, name: ${values.id}, version: 1.0.0}` };
    const templates = [...chart].filter(([path]) => path.startsWith("templates/"));
    writeTree(join(parent, "charts", values.id), { ...Object.fromEntries(templates), ...own });
  }
  const values = writeYaml(Object.fromEntries(outcomes.map(({ values }) => [values.id, values])));
  const objects = await helmTemplate(parent, values, { helm });
  return new Map(objects.map(({ metadata, spec }) => [metadata.name, spec]));
}
