import { posix, sep } from "node:path";
import { cacheKey } from "../base/cache.js";
import { errorCode, InputError } from "../base/errors.js";
import type { Folder } from "../base/folder.js";
import { startOf, type Position } from "../base/problem.js";
import { forShortGoRun, inTurn, runProgram } from "../base/programs.js";
import { Project } from "../base/project.js";
import { KUSTOMIZE_VERSION } from "../base/questions.js";
import type { Source } from "../model/app.js";
import { findInputs, kustomizationIn } from "./kustomize-inputs.js";
import { manifestsSource } from "./manifests.js";

/** What `kustomize build` prints for the folder `path` below `root`. Throws at `at`. */
export async function buildKustomization(root: Folder, path: string, at: Position): Promise<string> {
  const { code, stdout, stderr } = await inTurn(() =>
    runProgram("kustomize", ["build", root.absolute(path)], {
      task: `kustomize build of ${path}`,
      env: forShortGoRun(),
    }),
  ).catch((thrown: unknown) => {
    throw kustomizeFailure(thrown, path, at);
  });
  if (code === 0) return stdout.toString();
  const said = stderr
    .replace(/^[^]*?^Error: /m, "")
    .replaceAll(root.root + sep, "")
    .replace(/\s+/g, " ")
    .trim();
  throw InputError.of(
    at,
    `Kustomize cannot build ${path}: ${said.slice(0, 1000)}`,
    "Correct what it reports.",
  );
}

/** The same, from the cache while no file that Kustomize can read has changed. `root` is the project, or a checkout. */
export async function buildIfChanged(
  project: Project,
  root: Folder,
  path: string,
  at: Position,
): Promise<string> {
  const { stdout: version } = await project.ask(KUSTOMIZE_VERSION).catch((thrown: unknown) => {
    throw kustomizeFailure(thrown, path, at);
  });
  const inputs = findInputs(root, path);
  if (inputs.mayMove) {
    project.noteUnknownRead();
    return buildKustomization(root, path, at);
  }
  const { cache } = project;
  const key = cacheKey("kustomization", [version, inputs.digests]);
  async function build(): Promise<string> {
    const built = await buildKustomization(root, path, at);
    // Kustomize reads the files itself, so one that was saved meanwhile would get the key of its old content.
    const isSteady = root !== project || new Project(root.root, project.drafts).hasSameFiles(root.reads);
    if (isSteady) cache.put(key, built);
    else project.noteUnknownRead();
    return built;
  }
  return cache.findOrMake(key, () => cache.get(key)?.toString(), build);
}

/** What to throw when running Kustomize for `subject` threw. */
export function kustomizeFailure(thrown: unknown, subject: string, at: Position): unknown {
  const code = errorCode(thrown);
  if (code === undefined) return thrown;
  const fact = code === "ENOENT" ? "is not on the PATH" : `cannot be run (${code})`;
  const remedy = "Install it: https://kubectl.docs.kubernetes.io/installation/kustomize/";
  return InputError.of(at, `${subject} needs kustomize, which ${fact}`, remedy);
}

/** A kustomization in the project. `at` is the config line that names it. */
export async function openKustomization(project: Project, path: string, at: Position): Promise<Source> {
  const name = kustomizationIn(project, path);
  if (name === undefined) {
    const remedy = "Name the folder that holds it. For plain manifests, write {manifests: ./folder}.";
    throw InputError.of(at, `${path} has no kustomization.yaml`, remedy);
  }
  const built = await buildIfChanged(project, project, path, at);
  // Kustomize does not say which line a field comes from.
  return manifestsSource(project, path, [{ name: path, read: () => built }], at, {
    stand: startOf(posix.join(path, name)),
  });
}
