import { attempt } from "../base/errors.js";
import type { Json } from "../base/json.js";
import { byIdentity, entry } from "../base/memo.js";
import { readData } from "../base/yaml/read.js";
import type { Output } from "../model/output.js";

/** The documents of a YAML or JSON text, or undefined when it is neither. */
export function parseText(text: string): Json[] | undefined {
  const json = text.startsWith("{") ? readJson(text) : undefined;
  return json === undefined ? attempt([], () => readData(text, "")) : [json];
}

function readJson(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

const parsedIn = byIdentity<Output, Map<string, { documents?: Json[] }>>(() => new Map());

/** Parses a text once, however many clusters have it. A file that is not there has no documents. */
export function parseFile(output: Output, path: string): Json[] | undefined {
  const text = output.files.get(path) ?? "";
  return entry(parsedIn(output), text, () => ({ documents: parseText(text) })).documents;
}
