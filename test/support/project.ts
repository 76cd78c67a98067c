import { join } from "node:path";
import { stringify } from "yaml";
import { InputError } from "../../src/base/errors.js";
import { compile } from "../../src/compile/compile.js";
import { folder, readTree } from "./files.js";
import { ROOT } from "./programs.js";

/** The example fleet's config files: the fleet-wide defaults, and the named environments. */
export function exampleConfig(...environments) {
  const wanted = ([path]) => path === "defaults.yaml" || environments.includes(path.split("/")[0]);
  const files = Object.entries(readTree(join(ROOT, "config"))).filter(wanted);
  const manifests = Object.entries(readTree(join(ROOT, "manifests")));
  return Object.fromEntries([
    ...files.map(([path, content]) => [`config/${path}`, content]),
    ...(environments.includes("integration")
      ? manifests.map(([path, content]) => [`manifests/${path}`, content])
      : []),
  ]);
}

/** A temporary project. A file's content may be text, bytes, or data to write as YAML. */
export function project(files) {
  const content = (value) => (typeof value === "string" || Buffer.isBuffer(value) ? value : stringify(value));
  return folder(Object.fromEntries(Object.entries(files).map(([path, value]) => [path, content(value)])));
}

/** The files of dist/ for a project's files, by path. */
export async function compiled(files, options = {}) {
  return Object.fromEntries((await compile(project(files), options)).files);
}

/** The problems for which a project is refused. */
export async function refused(files, options = {}) {
  const outcome = await compile(project(files), options).catch((thrown) => thrown);
  if (outcome instanceof InputError) return outcome.problems;
  throw outcome instanceof Error ? outcome : new Error("the project compiled");
}

/** A project's errors and warnings alike. */
export function problemsOf(files, options = {}) {
  return compile(project(files), options).then(
    ({ warnings }) => warnings,
    (thrown) => (thrown instanceof InputError ? thrown.problems : Promise.reject(thrown)),
  );
}
