import { posix, sep } from "node:path";
import { attempt, errorCode, InputError } from "../base/errors.js";
import { Folder } from "../base/folder.js";
import { stringsIn } from "../base/json.js";
import { startOf, type Position } from "../base/problem.js";
import { Project } from "../base/project.js";
import { KUSTOMIZE_BUILD } from "../base/questions.js";
import { readData } from "../base/yaml/read.js";
import type { Source } from "../model/app.js";
import { manifestsSource } from "./manifests.js";

/** The name of a folder's kustomization, if it has one. */
export function kustomizationIn(root: Folder, path: string): string | undefined {
  return ["kustomization.yaml", "kustomization.yml", "Kustomization"].find((name) =>
    root.has(posix.join(path, name)),
  );
}

/** What `kustomize build` prints for the folder `path` below `root`. Throws at `at`. */
export async function buildKustomization(root: Folder, path: string, at: Position): Promise<string> {
  try {
    const { code, stdout, stderr } = await root.ask(KUSTOMIZE_BUILD, path);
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
  } catch (thrown) {
    throw kustomizeFailure(thrown, path, at);
  }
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
  touchInputs(project, path);
  const built = await buildKustomization(project, path, at);
  // Kustomize does not say which line a field comes from.
  return manifestsSource(
    project,
    path,
    [{ name: path, read: () => built }],
    at,
    startOf(posix.join(path, name)),
  );
}

/** Reads each file that a kustomization seems to name, and so on down, so that `--watch` finds them in the record. */
function touchInputs(project: Project, path: string, seen = new Set<string>()): void {
  const name = kustomizationIn(project, path);
  if (name === undefined || seen.has(project.realPath(path))) return;
  seen.add(project.realPath(path));
  const file = posix.join(path, name);
  for (const { text } of stringsIn(attempt([], () => readData(project.text(file), file)) ?? [])) {
    // A generator's file may be written as `key=path`.
    const named = posix.join(path, text.replace(/^.*=/, ""));
    const kind = /[\s:]/.test(text) ? "absent" : project.kind(named);
    if (kind === "file") attempt([], () => project.text(named));
    if (kind === "folder") touchInputs(project, named, seen);
  }
}
