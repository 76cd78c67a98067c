import { basename, dirname, join, relative, resolve } from "node:path";
import { decodeText } from "../../base/decode.js";
import { attempt } from "../../base/errors.js";
import { Folder } from "../../base/folder.js";
import { isMap, type JsonMap } from "../../base/json.js";
import { error, startOf, type Problem } from "../../base/problem.js";
import { toJson } from "../../base/yaml/node.js";
import { CRD, listOf, mapOf, textOf, typeOf } from "../fields.js";
import { MANIFEST_LIMITS } from "./documents.js";
import { findFiles, type InputFile } from "./files.js";
import { readObjects, type Objects } from "./objects.js";

export const STDIN = "<stdin>";

export interface Skipped {
  readonly file: string;
  /** Set when the rest of the file was checked. */
  readonly line?: number;
  readonly reason: string;
}

/** The file that some objects were read from. */
export interface FileOrigin {
  readonly name: string;
  readonly folder: string;
  readonly locate: Objects["locate"];
}

export interface Inputs {
  readonly entries: { readonly object: JsonMap; readonly origin: FileOrigin }[];
  readonly skipped: Skipped[];
  readonly problems: Problem[];
  /** The files that hold objects. */
  files: number;
}

const NOT_A_MANIFEST = "not a Kubernetes manifest";
const ENCRYPTED = "encrypted with SOPS; lint what it decrypts to";
const TEMPLATE = "a template; lint what it renders";

/** Reads the objects in files, folders and standard input. `base` is the folder that paths start from. */
export function readInputs(paths: readonly string[], base: Folder, stdin?: Uint8Array): Inputs {
  const inputs: Inputs = { entries: [], skipped: [], problems: [], files: 0 };
  const files = findFiles(paths, base, inputs.problems);
  const patches = new Set(
    files.filter(({ path }) => isKustomization(path)).flatMap((file) => patchesIn(file, base)),
  );

  for (const { path, name, named } of files) {
    if (patches.has(path))
      inputs.skipped.push({ file: name, reason: "a kustomize patch; lint what it builds" });
    else if (isInHelmTemplates(path, base)) inputs.skipped.push({ file: name, reason: TEMPLATE });
    else {
      const text = attempt(inputs.problems, () => base.text(name, name, MANIFEST_LIMITS));
      // A folder holds many files that are not ours to judge, such as JSON with comments.
      if (text !== undefined && !named && !/\bapiVersion\b|^kind:/m.test(text)) {
        inputs.skipped.push({ file: name, reason: NOT_A_MANIFEST });
      } else if (text !== undefined) add(inputs, text, name, dirname(path));
    }
  }
  if (stdin) {
    if (stdin.length === 0) {
      const remedy = "Check the command before the pipe, which most likely failed.";
      inputs.problems.push(error(startOf(STDIN), "standard input is empty", remedy));
    }
    const text = attempt(inputs.problems, () => decodeText(stdin, STDIN));
    if (text) add(inputs, text, STDIN, base.root);
  }
  return inputs;
}

function add(inputs: Inputs, text: string, file: string, folder: string): void {
  const { objects, locate, others, encrypted, problems } = readObjects(text, file);
  const broken = problems.find(({ severity }) => severity === "error");
  if (broken && breaksAtTemplateAction(text, broken)) {
    inputs.skipped.push({ file, reason: TEMPLATE });
    return;
  }
  for (const problem of problems) inputs.problems.push(problem);
  if (objects.length === 0) {
    const reason = encrypted.length > 0 ? ENCRYPTED : others.length > 0 ? NOT_A_MANIFEST : "no objects";
    if (broken === undefined) inputs.skipped.push({ file, reason });
    return;
  }
  inputs.files++;
  const origin = { name: file, folder, locate };
  for (const object of objects) inputs.entries.push({ object, origin });
  for (const { line } of others) inputs.skipped.push({ file, line, reason: NOT_A_MANIFEST });
  for (const { line } of encrypted) inputs.skipped.push({ file, line, reason: ENCRYPTED });
}

function patchesIn({ path, name }: InputFile, base: Folder): string[] {
  const document = attempt([], () => base.document(name));
  const kustomization = document && toJson(document);
  return isMap(kustomization) ? patchesOf(kustomization, path) : [];
}

/** The CRDs in files and folders that a user named for their schemas. */
export function readCrds(paths: readonly string[], base: Folder, problems: Problem[]): JsonMap[] {
  return paths.flatMap((path) => readObjectsOfType(CRD, path, base, problems));
}

/** The objects of a type in a file or folder that a user named for them. It is an error if there are none. */
export function readObjectsOfType(type: string, path: string, base: Folder, problems: Problem[]): JsonMap[] {
  const inputs = readInputs([path], base);
  const objects = inputs.entries.map(({ object }) => object).filter((object) => typeOf(object) === type);
  const errors = inputs.problems.filter(({ severity }) => severity === "error");
  for (const problem of errors) problems.push(problem);
  if (objects.length === 0 && errors.length === 0) {
    const [kind = type] = type.split(".");
    problems.push(error(startOf(path), `there is no ${kind} here`, `Name a file or a folder of ${kind}s.`));
  }
  return objects;
}

/** A file without template actions is a manifest even there, but it is only a part of its chart. */
function isInHelmTemplates(path: string, base: Folder): boolean {
  for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
    if (basename(folder) === "templates" && base.has(relative(base.root, join(folder, "../Chart.yaml"))))
      return true;
  }
  return false;
}

/** An action that stands where YAML expects a key or a value. Inside quotes it is ordinary text. */
const BARE_ACTION = /^\s*(?:- +)*(?:[\w./-]+: +)?\{[{%]/;

/** Whether a syntax error comes from a template action: one on its line, or one above it. */
function breaksAtTemplateAction(text: string, { at }: Problem): boolean {
  if (at === undefined) return false;
  const lines = text.split("\n", at.line);
  // An indented action above the error may be inside a block of text. One in the margin cannot be.
  return BARE_ACTION.test(lines.at(-1) ?? "") || lines.some((line) => /^\{[{%]/.test(line));
}

function isKustomization(path: string): boolean {
  return /^(?:kustomization\.ya?ml|Kustomization)$/.test(basename(path));
}

/** The files that a kustomization uses as patches. They look like objects, but are only parts of them. */
function patchesOf(kustomization: JsonMap, path: string): string[] {
  const { patches, patchesStrategicMerge } = kustomization;
  return [...listOf(patches), ...listOf(patchesStrategicMerge)].flatMap((patch) => {
    const file = textOf(patch) ?? textOf(mapOf(patch).path);
    return file === undefined ? [] : [resolve(dirname(path), file)];
  });
}
