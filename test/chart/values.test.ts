// A chart's values as a zod schema.
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { loadSchema } from "../../src/base/schema/load.js";
import { schema } from "../../src/index.js";
import { Project } from "../../src/base/project.js";
import { generatedFiles } from "../../src/compile/generated/files.js";
import { openTypeScriptChart } from "../../src/sources/typescript.js";
import { renderChart } from "../../src/testing.js";
import { folder } from "../support/files.js";
import { readPackageJson } from "../../src/base/package.js";
import { readFileSync } from "node:fs";
import { ROOT } from "../support/programs.js";

/** The fields stand from line 6 on. */
const projectWith = (fields, files = {}) =>
  folder({
    "charts/web/chart.ts": `import * as f from "fleetc";
import { z } from "zod";
export default f.chart({
  description: "A test.",
  values: z.object({
${fields}
  }),
  build: (chart, spec) => void f.manifest(chart, { apiVersion: "example.com/v1", kind: "Result", spec }),
});`,
    ...files,
  });
const open = (project) => openTypeScriptChart(new Project(project), "web", undefined);

const FIELDS = `replicas: z.int().min(0).default(2).describe("How many pods run."),
host: z.string().optional(),
mode: z.literal("a").optional(),
resources: f.schema.resources.optional(),
affinity: f.schema.k8s.Affinity.optional(),
labels: z.record(z.string(), z.string()).default({}),
tls: z.object({ enabled: z.boolean().default(false).describe("Whether to serve TLS.") }).prefault({}),
extra: z.looseObject({ name: z.hostname().optional() }).prefault({}),`;

it("becomes the JSON Schema that one would write", async () => {
  const written = {
    type: "object",
    required: ["replicas", "labels", "tls", "extra"],
    properties: {
      replicas: { type: "integer", minimum: 0, default: 2, description: "How many pods run." },
      host: { type: "string" },
      mode: { type: "string", enum: ["a"] },
      resources: { $ref: "fleetc#/definitions/resources" },
      affinity: { $ref: "kubernetes#/definitions/io.k8s.api.core.v1.Affinity" },
      labels: { type: "object", additionalProperties: { type: "string" }, default: {} },
      tls: {
        type: "object",
        required: ["enabled"],
        properties: { enabled: { type: "boolean", default: false, description: "Whether to serve TLS." } },
      },
      extra: {
        type: "object",
        default: {},
        additionalProperties: true,
        properties: { name: { type: "string", format: "hostname" } },
      },
    },
  };
  const file = join(folder({ "schema.json": JSON.stringify(written) }), "schema.json");
  expect((await open(projectWith(FIELDS))).schema).toEqual(loadSchema(file));
});

it("gives defaults, errors, values.yaml and editor completion, and no generated types", async () => {
  const project = projectWith(FIELDS);
  const { spec } = (await renderChart("web", { project, values: { host: null } })).get("Result");
  expect(spec).toEqual({ replicas: 2, labels: {}, tls: { enabled: false }, extra: {} });
  await expect(renderChart("web", { project, values: { replicas: -1 } })).rejects.toThrow(
    /replicas must be at least 0/,
  );
  await expect(renderChart("web", { project, values: { hots: "a" } })).rejects.toThrow(
    /hots is not a known key/,
  );

  const valuesFile = new Map((await open(project)).printHelmChart()).get("values.yaml");
  expect(valuesFile).toContain("tls:\n  # Whether to serve TLS.\n  enabled: false\n");
  expect(parse(valuesFile)).toEqual(spec);
  const generated = await generatedFiles(new Project(project));
  expect([...generated.keys()]).toEqual(["config.schema.json"]);
  expect(JSON.parse(generated.get("config.schema.json")).definitions["values-web"].properties).toHaveProperty(
    "host",
  );
});

describe("refuses at its line", () => {
  it.each([
    ["z.string().refine((text) => text !== 'x')", /values\.bad has a refinement/],
    ["z.string().transform((text) => text.length)", /a transform/],
    ["z.preprocess(String, z.string())", /a transform/],
    ["z.array(z.string().trim())", /values\.bad has a transform such as trim/],
    ["z.object({ a: z.int() }).superRefine(() => {})", /a refinement/],
    ["z.coerce.number()", /z\.coerce/],
    ["z.string().catch('a')", /z\.catch/],
    ["z.date()", /z\.date/],
    ["z.tuple([z.string()])", /a tuple/],
    ["z.string().regex(/a/i)", /flags/],
    ["z.string().regex(/^(?!a)/)", /look-around/],
    ["z.string().regex(/^.{1,2048}$/)", /a count above 1,000/],
    ["z.string().regex(/^(a{40}){40}$/)", /a count above 1,000/],
    ["z.record(z.string().regex(/[\\u0020-~]/), z.int())", /\\u0020, which Helm cannot read/],
    ["z.string().regex(/[^]/)", /with \[\^\]/],
    ["z.union([z.object({ a: z.int().default(1) }), z.string()])", /a default inside a union/],
    ["z.record(z.string(), z.object({ a: z.int().default(1) }))", /a default inside a record/],
    ["z.array(z.object({ a: z.int().default(1) }))", /values\.bad\.a has a default inside a list item/],
    ["z.object({ a: z.int().default(1) }).optional()", /values\.bad is optional, but has a default inside/],
    ["z.object({ a: f.schema.imagePullPolicy }).optional()", /is optional, but has a default inside/],
    ["z.object({ a: z.int().default(1) }).default({})", /has a default without a/],
    ["z.jwt()", /the format jwt/],
    ["z.string().nullable()", /nullable/],
    ["f.schema.resource", /f\.schema has no "resource"/],
  ])("%s", async (field, message) => {
    const { problems } = await open(projectWith(`good: z.string(),\nbad: ${field},`)).catch(
      (thrown) => thrown,
    );
    expect(problems).toMatchObject([
      { at: { file: "charts/web/chart.ts", line: 7 }, message: expect.stringMatching(message) },
    ]);
  });

  it("a second schema", async () => {
    await expect(open(projectWith("", { "charts/web/values.schema.json": "{}" }))).rejects.toThrow(
      /both values and/,
    );
  });
});

it("f.schema has a type for each shared form", () => {
  const source = readFileSync(join(ROOT, "src/chart/values/forms.ts"), "utf8");
  const typed = [...source.matchAll(/^ {2}readonly (\w+): ZodOf</gm)].map(([, name]) => name);
  const forms = Object.keys(readPackageJson("schemas/values.schema.json").definitions);
  expect(forms.filter((name) => !typed.includes(name))).toEqual(["taggedImage"]);
  expect(typed.filter((name) => !("_zod" in schema[name]))).toEqual([]);
});
