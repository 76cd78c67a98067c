import { expect } from "vitest";
import { Project } from "../../src/base/project.js";
import { writeYaml } from "../../src/base/yaml/write.js";
import { openTypeScriptChart } from "../../src/sources/typescript.js";
import { folder } from "../support/files.js";
import { helmTemplate } from "../support/helm.js";
import { SCHEMA } from "./law/harness.js";

/** The files of a project with the chart `sample`, whose `build` has this body, from line 7 on. */
export function sampleChart(body, { imports = "", props = "", schema = SCHEMA } = {}) {
  const source = `import * as cdk8s from "cdk8s";
import * as kplus from "cdk8s-plus-28";
import * as f from "fleetc"; ${imports}
const configMap = (chart, data, metadata = {}) => f.manifest(chart, { apiVersion: "v1", kind: "ConfigMap", metadata, data });
export default f.chart({ description: "A test.", ${props} build(chart, values) {
const { ${Object.keys(schema.properties).join(", ")} } = values;
${body}
} });`;
  return { "charts/sample/chart.ts": source, "charts/sample/values.schema.json": JSON.stringify(schema) };
}

export const LEAST = {
  id: "a",
  name: "a",
  slug: "a",
  replicas: 1,
  port: 80,
  debug: false,
  words: [],
  numbers: [],
  hosts: [],
  env: {},
};

/** Opens a project's chart. `render` resolves to the objects on which the fill, the plain run and Helm agree. */
export async function openSample(project) {
  const source = await openTypeScriptChart(new Project(project), "sample", undefined);
  const files = Object.fromEntries(source.printHelmChart());
  const chart = folder(files);
  const appOf = (values) => ({
    name: "app",
    namespace: "team",
    values: { ...LEAST, ...values },
    valueLayers: [],
    settings: {},
    cluster: { settings: {} },
    source,
  });
  const inHelm = (values) => helmTemplate(chart, writeYaml(appOf(values).values), { namespace: "team" });
  return {
    files,
    chart,
    inHelm,
    fill: (values = {}) => source.render(appOf(values)).objects,
    async render(values = {}) {
      const { objects } = source.render(appOf(values));
      source.compareWithPlainRun(appOf(values));
      expect((await inHelm(values)).map(writeYaml).sort()).toEqual(objects.map(writeYaml).sort());
      const get = (kind, name) =>
        objects.find((one) => one.kind === kind && (name ?? one.metadata.name) === one.metadata.name);
      return { objects, get, names: objects.map(({ kind, metadata }) => `${kind} ${metadata.name}`).sort() };
    },
  };
}
