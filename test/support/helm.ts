import { join } from "node:path";
import { Project } from "../../src/base/project.js";
import { toJson } from "../../src/base/yaml/node.js";
import { parseDocuments } from "../../src/base/yaml/parse.js";
import { identityOf } from "../../src/kubernetes/manifest.js";
import { openTypeScriptChart } from "../../src/sources/typescript.js";
import { folder, writeTree } from "./files.js";
import { output } from "./processes.js";
import { program, ROOT } from "./programs.js";

/** Emitted charts must work on both. */
export const HELMS = ["helm", "helm3"];

export function parseObjects(yaml) {
  return [...parseDocuments(yaml, "output")].map(toJson);
}

/** The objects in files of dist/clusters, which are given as entries of path and text. */
export function objectsInFiles(files) {
  return files.filter(([path]) => path.endsWith(".yaml")).flatMap(([, text]) => parseObjects(text));
}

export function byIdentity(objects) {
  return Object.fromEntries(objects.map((object) => [identityOf(object), object]));
}

/** Writes a chart's Helm form to a temporary folder, and resolves to that. */
export async function emitChart(name, project = ROOT) {
  const dir = join(folder(), name);
  writeTree(
    dir,
    Object.fromEntries((await openTypeScriptChart(new Project(project), name, undefined)).printHelmChart()),
  );
  return dir;
}

/** The objects that real Helm renders from the text of a values file. */
export async function helmTemplate(
  chart,
  valuesYaml,
  { helm = "helm", name = "app", namespace = name } = {},
) {
  const args = ["template", name, chart, `--namespace=${namespace}`, "--include-crds", "--values=-"];
  return parseObjects(
    await output(program(helm), args, { input: valuesYaml, env: { KUBECONFIG: "/dev/null" } }),
  );
}
