// Files that only become manifests once another tool has run.
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { JsonMap } from "../data/json.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import type { Problem } from "../problems/problem.js";

/** A file without template actions is a manifest even there, but it is only a part of its chart. */
export function isInHelmTemplates(path: string): boolean {
  for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
    if (basename(folder) === "templates" && existsSync(join(folder, "../Chart.yaml"))) return true;
  }
  return false;
}

/** An action that stands where YAML expects a key or a value. Inside quotes it is ordinary text. */
const BARE_ACTION = /^\s*(?:- +)*(?:[\w./-]+: +)?\{[{%]/;

/** Whether a syntax error comes from a template action: one on its line, or one above it. */
export function breaksAtTemplateAction(text: string, { at }: Problem): boolean {
  if (at === undefined) return false;
  const lines = text.split("\n", at.line);
  // An indented action above the error may be inside a block of text. One in the margin cannot be.
  return BARE_ACTION.test(lines.at(-1) ?? "") || lines.some((line) => /^\{[{%]/.test(line));
}

export function isKustomization(path: string): boolean {
  return /^(?:kustomization\.ya?ml|Kustomization)$/.test(basename(path));
}

/** The files that a kustomization uses as patches. They look like objects, but are only parts of them. */
export function patchesOf(kustomization: JsonMap, path: string): string[] {
  const { patches, patchesStrategicMerge } = kustomization;
  return [...listOf(patches), ...listOf(patchesStrategicMerge)].flatMap((patch) => {
    const file = textOf(patch) ?? textOf(mapOf(patch).path);
    return file === undefined ? [] : [resolve(dirname(path), file)];
  });
}
