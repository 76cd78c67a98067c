import { posix } from "node:path";
import { digestOf } from "../base/cache.js";
import { attempt, InputError, throwIfErrors } from "../base/errors.js";
import { matchesGlob } from "../base/glob.js";
import { entry, once } from "../base/memo.js";
import { error, type Position, type Problem } from "../base/problem.js";
import { encryptedFileError } from "../base/sops.js";
import { readText } from "../base/yaml/read.js";
import { readQuickly } from "../base/yaml/read-quickly.js";
import { unwrapLists, type Manifest } from "../kubernetes/manifest.js";
import { isIdentified, normalizeObjects, UNIDENTIFIED } from "../kubernetes/normalize.js";
import { openObjectStore, type ObjectStore } from "../kubernetes/object-store.js";
import { MANIFEST_LIMITS } from "../kubernetes/read/documents.js";
import { findFiles } from "../kubernetes/read/files.js";
import { isObject, readObjects, type Objects } from "../kubernetes/read/objects.js";
import type { Rendering, RenderNote, Source } from "../model/app.js";

interface Written {
  readonly object: Manifest;
  readonly locate: Objects["locate"];
}

/** A folder of plain manifests. `at` is the config line that names it. */
export function openManifests(project: string, path: string, filter: FileFilter, at: Position): Source {
  const problems: Problem[] = [];
  const files = manifestFiles(project, path, filter, problems);
  throwIfErrors(problems);
  return manifestsSource(project, path, files, at);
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
  root: string,
  path: string,
  filter: FileFilter,
  problems: Problem[],
): ManifestText[] {
  return findFiles([path], root, problems)
    .filter(({ name }) => isWanted(posix.relative(path, name), filter))
    .map((file) => ({
      name: file.name,
      read: () => readText(file.path, file.name, MANIFEST_LIMITS),
    }));
}

/** The objects in some texts. Where the user cannot open those, `stand` takes the place of every line in them. */
export function manifestsSource(
  project: string,
  path: string,
  texts: readonly ManifestText[],
  at: Position,
  stand?: Position,
): Source {
  const found: Problem[] = [];
  const store = openObjectStore(project);
  const read = texts.flatMap(({ name, read: text }) => attempt(found, () => ({ name, text: text() })) ?? []);
  const written = read
    .flatMap(({ name, text }) => attempt(found, () => readStored(name, text, store, found)) ?? [])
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

  const notes = problems.map(({ message, at: line }): RenderNote => ({
    rule: "duplicate-key",
    message,
    at: line,
  }));
  const byNamespace = new Map<string, Rendering>();
  return {
    kind: "manifests",
    name: posix.basename(path),
    digest: digestOf(JSON.stringify([path, stand, read.map(({ name, text }) => [name, digestOf(text)])])),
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

/** A long text with nothing wrong in it is parsed once. Its positions are worked out only for a finding. */
function readStored(name: string, text: string, store: ObjectStore, problems: Problem[]): Written[] {
  if (text.length < SHORT) return readFile(name, text, problems);
  const key = ["manifests", digestOf(text)];
  let stored = store.get(key);
  if (stored === undefined) {
    const values = readQuickly(text)?.flatMap((document) => unwrapLists(document).map(({ value }) => value));
    if (!values?.every((value) => isIdentified(value) && isObject(value)))
      return readFile(name, text, problems);
    stored = store.put(key, { objects: values.filter(isIdentified), extra: null });
  }
  const positioned = once(() => readFile(name, text, []));
  return stored.objects.map((object, index) => ({
    object,
    locate(_, path) {
      const twin = positioned()[index];
      return twin?.locate(twin.object, path);
    },
  }));
}

function readFile(name: string, text: string, problems: Problem[]): Written[] {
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

function renderIn(namespace: string, written: readonly Written[]): Rendering {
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
