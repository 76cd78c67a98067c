import { dirname } from "node:path";
import { isMap, type JsonMap } from "../data/json.js";
import { CRD, typeOf } from "../kubernetes/fields.js";
import { error, startOf, type Problem } from "../problems/problem.js";
import { attempt } from "../problems/refusal.js";
import type { Entry } from "../rules/cluster.js";
import { decodeText } from "../yaml/decode.js";
import { toJson } from "../yaml/node.js";
import { readDocument, readText } from "../yaml/read.js";
import { MANIFEST_LIMITS } from "./documents.js";
import { findFiles, type InputFile } from "./files.js";
import { readObjects } from "./objects.js";
import { breaksAtTemplateAction, isInHelmTemplates, isKustomization, patchesOf } from "./templates.js";

export const STDIN = "<stdin>";

export interface Skipped {
  readonly file: string;
  /** Set when the rest of the file was checked. */
  readonly line?: number;
  readonly reason: string;
}

export interface Inputs {
  readonly entries: Entry[];
  readonly skipped: Skipped[];
  readonly problems: Problem[];
  /** The files that hold objects. */
  files: number;
}

const NOT_A_MANIFEST = "not a Kubernetes manifest";
const TEMPLATE = "a template; lint what it renders";

/** Reads the objects in files, folders and standard input. `base` is the folder that paths start from. */
export function readInputs(paths: readonly string[], base: string, stdin?: Uint8Array): Inputs {
  const inputs: Inputs = { entries: [], skipped: [], problems: [], files: 0 };
  const files = findFiles(paths, base, inputs.problems);
  const patches = new Set(files.filter(({ path }) => isKustomization(path)).flatMap(patchesIn));

  for (const { path, name, named } of files) {
    if (patches.has(path))
      inputs.skipped.push({ file: name, reason: "a kustomize patch; lint what it builds" });
    else if (isInHelmTemplates(path)) inputs.skipped.push({ file: name, reason: TEMPLATE });
    else {
      const text = attempt(inputs.problems, () => readText(path, name, MANIFEST_LIMITS));
      // A folder holds many files that are not ours to judge, such as JSON with comments.
      if (text !== undefined && !named && !/\bapiVersion\b|^kind:/m.test(text)) {
        inputs.skipped.push({ file: name, reason: NOT_A_MANIFEST });
      } else if (text !== undefined) add(inputs, text, name, dirname(path));
    }
  }
  if (stdin) {
    const text = attempt(inputs.problems, () => decodeText(stdin, STDIN));
    if (text !== undefined) add(inputs, text, STDIN, base);
  }
  return inputs;
}

function add(inputs: Inputs, text: string, file: string, folder: string): void {
  const { objects, locate, others, problems } = readObjects(text, file);
  if (problems[0] && breaksAtTemplateAction(text, problems[0])) {
    inputs.skipped.push({ file, reason: TEMPLATE });
    return;
  }
  for (const problem of problems) inputs.problems.push(problem);
  if (objects.length === 0) {
    if (problems.length === 0)
      inputs.skipped.push({ file, reason: others.length > 0 ? NOT_A_MANIFEST : "no objects" });
    return;
  }
  inputs.files++;
  const origin = { name: file, folder, locate };
  for (const object of objects) inputs.entries.push({ object, origin });
  for (const { line } of others) inputs.skipped.push({ file, line, reason: NOT_A_MANIFEST });
}

function patchesIn({ path }: InputFile): string[] {
  const document = attempt([], () => readDocument(path));
  const kustomization = document && toJson(document);
  return isMap(kustomization) ? patchesOf(kustomization, path) : [];
}

/** The CRDs in files and folders that a user named for their schemas. */
export function readCrds(paths: readonly string[], base: string, problems: Problem[]): JsonMap[] {
  return paths.flatMap((path) => {
    const inputs = readInputs([path], base);
    const crds = inputs.entries.map(({ object }) => object).filter((object) => typeOf(object) === CRD);
    for (const problem of inputs.problems) problems.push(problem);
    if (crds.length === 0 && inputs.problems.length === 0) {
      problems.push(
        error(startOf(path), "there is no CustomResourceDefinition here", "Name a file or a folder of CRDs."),
      );
    }
    return crds;
  });
}
