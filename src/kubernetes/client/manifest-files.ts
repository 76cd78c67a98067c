import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { attempt, errorCode, InputError } from "../../base/errors.js";
import type { Json, Path } from "../../base/json.js";
import { error, startOf, type Position, type Problem } from "../../base/problem.js";
import { encryptedFileError } from "../../base/sops.js";
import { compareText } from "../../base/text.js";
import { readText } from "../../base/yaml/read.js";
import { isManifest, type Manifest } from "../manifest.js";
import { readObjects } from "../read/objects.js";
import { pathOfField } from "./errors.js";

/** An object, and where it was written. */
export interface LocatedManifest {
  readonly manifest: Manifest;
  readonly at: Position;
  readonly locate: (path: Path) => Position;
}

/** The names in a folder, in lexical order. A mounted ConfigMap's hidden entries are left out. */
export function listFolder(path: string, shown: string): { files: string[]; folders: string[] } {
  try {
    const names = readdirSync(path).filter((name) => !name.startsWith("."));
    const isFolder = (name: string) => statSync(join(path, name), { throwIfNoEntry: false })?.isDirectory();
    names.sort(compareText);
    return { files: names.filter((name) => !isFolder(name)), folders: names.filter(isFolder) };
  } catch (thrown) {
    const code = errorCode(thrown);
    if (code === undefined) throw thrown;
    throw InputError.of(
      undefined,
      `${shown} cannot be read (${code})`,
      "Check its path and its permissions.",
    );
  }
}

export function isManifestFile(name: string): boolean {
  return /\.(ya?ml|json)$/i.test(name);
}

/** Every object in a file. What is wrong with the file goes to `problems`. */
export function readManifestFile(path: string, file: string, problems: Problem[]): LocatedManifest[] {
  const text = attempt(problems, () => readText(path, file)) ?? "";
  const { objects, others, encrypted, locate, ...read } = readObjects(text, file);
  problems.push(...read.problems, ...others.map(notAnObject), ...encrypted.map(encryptedFileError));
  return objects.flatMap((object) => {
    const lineOf = (within: Path) => locate(object, within) ?? startOf(file);
    return attempt(problems, () => locatedManifestOf(object, lineOf)) ?? [];
  });
}

function notAnObject(at: Position): Problem {
  const remedy = "Give it apiVersion, kind and metadata.name, each as text.";
  return error(at, "the document is not a Kubernetes object", remedy);
}

// These become steps of a URL's path, where "." and ".." would lead to another object.
const SEGMENT = /^(?!\.\.?$)[^/%\p{Cs}]+$/u;
const API_VERSION = /^([a-z\d][a-z\d.-]*\/)?[a-z\d][a-z\d-]*$/;

function locatedManifestOf(manifest: Json, locate: LocatedManifest["locate"]): LocatedManifest {
  if (!isManifest(manifest)) throw new InputError([notAnObject(locate([]))]);
  const { apiVersion, metadata } = manifest;
  const problems: Problem[] = [];
  const check = (path: Path, value: unknown, pattern: RegExp, remedy: string) => {
    if (typeof value === "string" && pattern.test(value)) return;
    problems.push(error(locate(path), `${path.join(".")} cannot be ${JSON.stringify(value)}`, remedy));
  };
  check(["apiVersion"], apiVersion, API_VERSION, 'Write it like "v1" or "apps/v1".');
  check(["metadata", "name"], metadata.name, SEGMENT, 'Use a name without "/" or "%".');
  const { namespace, ...others } = metadata;
  const unset = [undefined, null, ""].includes(namespace);
  if (!unset) check(["metadata", "namespace"], namespace, SEGMENT, "Use a namespace's name, in quotes.");
  if (problems.length > 0) throw new InputError(problems);
  return { manifest: unset ? { ...manifest, metadata: others } : manifest, at: locate([]), locate };
}

/** The nearest line to a field that the server names. */
export function positionOfField({ manifest, locate }: LocatedManifest, field?: string): Position {
  return locate(pathOfField(manifest, field));
}
