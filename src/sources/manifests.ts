import { posix } from "node:path";
import { Cache } from "../base/cache.js";
import { attempt, InputError, throwIfErrors } from "../base/errors.js";
import { Folder } from "../base/folder.js";
import { matchesGlob } from "../base/glob.js";
import { entry, once } from "../base/memo.js";
import { error, type Position, type Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import { encryptedFileError } from "../base/sops.js";
import { count } from "../base/text.js";
import { readQuickly } from "../base/yaml/read-quickly.js";
import { unwrapLists, type Manifest } from "../kubernetes/manifest.js";
import { isIdentified, normalizeObjects, UNIDENTIFIED } from "../kubernetes/normalize.js";
import { cachedObjects } from "../kubernetes/object-store.js";
import { MANIFEST_LIMITS } from "../kubernetes/read/documents.js";
import { findFiles } from "../kubernetes/read/files.js";
import { isObject, readObjects, type Objects } from "../kubernetes/read/objects.js";
import type { Rendering, Source } from "../model/app.js";
import type { Finding, InRender } from "../model/finding.js";
import { missingSubmodules } from "./submodules.js";

interface WrittenManifest {
  readonly object: Manifest;
  readonly locate: Objects["locate"];
}

/** A folder of plain manifests. `at` is the config line that names it. */
export function openManifests(
  project: Project,
  path: string,
  filter: FileFilter,
  at: Position,
): Promise<Source> {
  const problems: Problem[] = [];
  const files = manifestFiles(project, path, filter, at, problems);
  throwIfErrors(problems);
  return manifestsSource(project, path, files, at, { notes: missingSubmodules(project, path) });
}

export interface ManifestText {
  readonly name: string;
  readonly read: () => string;
}

/** Which of a folder's files count, in the terms of an Application's `directory`. */
export interface FileFilter {
  readonly recurse?: boolean;
  readonly include?: string;
  readonly exclude?: string;
}

/** `path` is relative to the folder. */
export function isWanted(path: string, { recurse = true, include = "*", exclude }: FileFilter): boolean {
  return (
    (recurse || !path.includes("/")) && matchesGlob(include, path) && !(exclude && matchesGlob(exclude, path))
  );
}

export function manifestFiles(
  root: Folder,
  path: string,
  filter: FileFilter,
  at: Position,
  problems: Problem[],
): ManifestText[] {
  const all = findFiles([path], root, problems).map((file) => ({
    ...file,
    inner: posix.relative(path, file.name),
  }));
  const wanted = all.filter(({ inner }) => isWanted(inner, filter));
  if (wanted.length === 0 && all.length > 0) {
    const keys = Object.entries(filter).flatMap(([key, value]) =>
      value === undefined ? [] : [`${key}: ${String(value)}`],
    );
    const remedy = `A pattern is matched with a file's path from that folder, such as ${all[0]?.inner ?? ""}.`;
    problems.push(
      error(at, `${keys.join(", ")} hides all ${count(all.length, "file")} of manifests in ${path}`, remedy),
    );
  }
  return wanted.map((file) => ({
    name: file.name,
    read: () => root.text(file.name, file.name, MANIFEST_LIMITS),
  }));
}

interface ManifestsOptions {
  /** Takes the place of every line, in texts that the user cannot open. */
  readonly stand?: Position;
  readonly notes?: readonly Finding<InRender>[];
}

/** The objects in some texts. */
export async function manifestsSource(
  project: Project,
  path: string,
  texts: readonly ManifestText[],
  at: Position,
  { stand, notes: given = [] }: ManifestsOptions,
): Promise<Source> {
  const found: Problem[] = [];
  const read = texts.flatMap(({ name, read: text }) => attempt(found, () => ({ name, text: text() })) ?? []);
  const stored = await Promise.all(read.map(({ text }) => storedObjectsIn(text, project.cache)));
  const written = read
    .flatMap(
      ({ name, text }, index) => attempt(found, () => located(stored[index] ?? [], name, text, found)) ?? [],
    )
    .map((one) => (stand ? { ...one, locate: () => stand } : one));
  const problems = found.map((one) =>
    stand && one.at
      ? { ...one, at: stand, message: `${one.at.file}, line ${one.at.line}: ${one.message}` }
      : one,
  );
  throwIfErrors(problems);
  if (written.length === 0) {
    const remedy = "Add .yaml, .yml or .json files. To remove what the app deployed, set decommission: true.";
    throw InputError.of(at, `${path} holds no manifests`, remedy);
  }

  const repeated = problems.map(({ message, at: line }): Finding<InRender> => ({
    rule: "duplicate-key",
    message,
    at: line,
    unsure: stand !== undefined,
  }));
  const notes = [...given, ...repeated];
  const byNamespace = new Map<string, Rendering>();
  return {
    kind: "manifests",
    name: posix.basename(path),
    schema: { type: "object", properties: {}, additionalProperties: false },
    defaults: {},
    derive: () => ({}),
    check: () => [],
    render: ({ namespace }) =>
      entry(byNamespace, namespace, () => ({ ...renderIn(namespace, written), notes })),
  };
}

/** Below this, parsing costs less than the cache. */
const SHORT = 4096;

/** A long text with nothing wrong in it is parsed once. Any other gives no objects here. */
async function storedObjectsIn(text: string, cache: Cache): Promise<readonly Manifest[]> {
  return text.length < SHORT ? [] : (await flawlessObjects(cache, text)).objects;
}

const flawlessObjects = cachedObjects("manifests", (text: string) => {
  const values =
    readQuickly(text)?.flatMap((document) => unwrapLists(document).map(({ value }) => value)) ?? [];
  const isFlawless = values.every((value) => isIdentified(value) && isObject(value));
  return { objects: isFlawless ? values.filter(isIdentified) : [], extra: null };
});

/** The positions of stored objects are worked out only for a finding. */
function located(
  stored: readonly Manifest[],
  name: string,
  text: string,
  problems: Problem[],
): WrittenManifest[] {
  if (stored.length === 0) return readFile(name, text, problems);
  const positioned = once(() => readFile(name, text, []));
  return stored.map((object, index) => ({
    object,
    locate(_, path) {
      const twin = positioned()[index];
      return twin?.locate(twin.object, path);
    },
  }));
}

function readFile(name: string, text: string, problems: Problem[]): WrittenManifest[] {
  const { objects, others, encrypted, locate, ...read } = readObjects(text, name);
  problems.push(...read.problems, ...encrypted.map(encryptedFileError));
  const remedy = /(?:^|\/)kustomization\.ya?ml$/.test(name)
    ? "To build the folder with Kustomize, write {kustomize: ./folder}."
    : "Give it an apiVersion, a kind and metadata, or move it out of the folder.";
  for (const at of others) problems.push(error(at, "the document is not a Kubernetes object", remedy));

  return objects.flatMap((object) => {
    if (isIdentified(object)) return [{ object, locate }];
    const fix = "Set each, in quotes if it looks like a number. generateName cannot stand for a name.";
    problems.push(error(locate(object, ["metadata"]), `this is ${UNIDENTIFIED}`, fix));
    return [];
  });
}

function renderIn(namespace: string, written: readonly WrittenManifest[]): Rendering {
  const objects = normalizeObjects(
    written.map(({ object }) => object),
    namespace,
  );
  return {
    objects,
    bootstrap: new Map(),
    crds: [],
    blame(object, path) {
      const origin = written[objects.indexOf(object)];
      return origin?.locate(origin.object, path);
    },
  };
}
