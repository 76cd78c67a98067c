// A Helm source's value files, inline values and parameters, as Argo CD gives them to Helm.
import { join, posix } from "node:path";
import { decodeText } from "../base/decode.js";
import { attempt, InputError, problemsIn } from "../base/errors.js";
import { writeFiles } from "../base/files.js";
import { isMap, valueAt, withValue, type Json, type JsonMap, type Path } from "../base/json.js";
import type { Position, Problem } from "../base/problem.js";
import { toJson } from "../base/yaml/node.js";
import { parseDocuments } from "../base/yaml/parse.js";
import { parseSingleDocument } from "../base/yaml/read.js";
import { mergeKeepingNulls } from "../config/merge.js";
import { readLayer } from "../config/read.js";
import type { HelmChart } from "../helm/chart.js";
import { filesIn } from "../helm/content.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import { repositoryPath, type Revision } from "./checkout.js";
import { expandEnvironment } from "./environment.js";
import {
  fromProject,
  inexpressible,
  type HelmInput,
  type Parameter,
  type SourceContext,
  type ValueFile,
} from "./source.js";

export interface HelmOrigin {
  /** As the Application has it. */
  readonly source: JsonMap;
  readonly chart: HelmChart;
  /** The chart's folder and its commit. Absent for a chart from a repository or a registry. */
  readonly folder?: { readonly path: string; readonly revision: Revision };
}

/** Helm refuses a parameter with a higher one. */
const HIGHEST_INDEX = 65_536;

export async function readInput(origin: HelmOrigin, context: SourceContext): Promise<HelmInput> {
  const { application, at, checkout, warn } = context;
  const helm = mapOf(origin.source.helm);
  const read = (path: Json | undefined) => readFile(textOf(path) ?? "", origin, context);
  const missing = (path: Json | undefined) =>
    InputError.of(at, `its file ${textOf(path) ?? ""} does not exist`, "Correct the Application.");

  const files: ValueFile[] = [];
  const seen = new Set<string>();
  for (const written of listOf(helm.valueFiles)) {
    const file = await read(written);
    if (file === undefined && helm.ignoreMissingValueFiles) continue;
    if (file === undefined) throw missing(written);
    const { name, bytes, isOwn, isDefaults, commit } = file;
    if (seen.has(`${commit}:${name}`)) {
      const remedy =
        "Argo CD 3.4 does the same. An older one reads it again, so export the manifests to be sure.";
      warn(`lists ${name} twice, and the second is left out`, remedy);
      continue;
    }
    seen.add(`${commit}:${name}`);
    const obstacle = isOwn ? obstacleToListing(name, bytes, context) : undefined;
    if (obstacle && !isDefaults)
      warn(
        `has its file ${name} copied, since ${obstacle}`,
        "An edit to the file will have no effect. Edit the copy.",
      );
    const path = isOwn && !obstacle ? fromProject(name, checkout) : undefined;
    files.push({
      name,
      bytes,
      values: valuesIn(name, bytes, at),
      path,
      isDefaults: isDefaults && files.length === 0,
    });
  }
  const text = isMap(helm.valuesObject) ? JSON.stringify(helm.valuesObject) : textOf(helm.values);
  const bytes = Buffer.from(text ?? "");
  const inline = text
    ? { bytes, values: valuesIn(`the values of ${application.name}`, bytes, at) }
    : undefined;

  const given = listOf(helm.parameters)
    .map(mapOf)
    .map(({ name, value = "", forceString }): Parameter => ({
      flag: forceString ? "set-string" : "set",
      name: textOf(name) ?? "",
      value: expandEnvironment(textOf(value) ?? JSON.stringify(value), origin.source, context),
    }));
  const parameters = ["set", "set-string"].flatMap((kind) => given.filter(({ flag }) => flag === kind));
  for (const { name, path } of listOf(helm.fileParameters).map(mapOf)) {
    const file = await read(path);
    if (!file) throw missing(path);
    if (file.isOwn)
      warn(
        `has its file parameter ${file.name} copied`,
        "An edit to the file will have no effect. Edit the copy.",
      );
    parameters.push({ flag: "set-file", name: textOf(name) ?? "", value: file.bytes.toString() });
  }
  for (const { name } of parameters) {
    const path = parameterPath(name);
    if (typeof path[0] !== "string" || path.some((step) => typeof step === "number" && step > HIGHEST_INDEX))
      throw InputError.of(at, `Helm cannot set its parameter "${name}"`, "Correct the Application.");
  }
  return { files, inline, parameters };
}

/** Why `valuesFiles` cannot name a file of this repository. */
function obstacleToListing(name: string, bytes: Buffer, { checkout }: SourceContext): string | undefined {
  const { root } = checkout.working;
  if (root.kind(name) !== "file" || !root.bytes(name).equals(bytes))
    return "your checkout differs from what runs";
  const problems: Problem[] = [];
  const node = attempt(problems, () => parseSingleDocument(decodeText(bytes, name), name));
  if (node) problems.push(...readLayer(node, { type: "object" }, { prefix: [], lateBound: false }).problems);
  return problems[0] && `fleetc would refuse its line ${problems[0].at?.line ?? 1}: ${problems[0].message}`;
}

/** The flags that Argo CD gives Helm. The files that they name are written to `folder`. */
export function flagsFor({ files, inline, parameters }: HelmInput, folder: string): string[] {
  const saved = (name: string, bytes: Buffer) => {
    writeFiles(folder, [[name, bytes]]);
    return join(folder, name);
  };
  // Argo CD keeps a comma from splitting a value, except in a list.
  const escaped = (value: string) => (/^\{.*\}$/s.test(value) ? value : value.replace(/(?<!\\),/g, "\\,"));
  return [
    ...[...files, ...(inline ? [inline] : [])].map(
      ({ bytes }, index) => `--values=${saved(`values-${index}`, bytes)}`,
    ),
    ...parameters.map(({ flag, name, value }, index) => {
      const argument = flag === "set-file" ? saved(`file-${index}`, Buffer.from(value)) : escaped(value);
      return `--${flag}=${name}=${argument}`;
    }),
  ];
}

/** Inline values have no file, and one at another commit cannot be opened, so a mistake is reported at the source. */
function valuesIn(name: string, bytes: Buffer, source: Position): JsonMap {
  try {
    const documents = [...parseDocuments(decodeText(bytes, name), name, { repeatedKeys: [] })];
    return documents.map((node) => mapOf(toJson(node))).reduce(mergeKeepingNulls, {});
  } catch (thrown) {
    const located = problemsIn(thrown, source).map(({ at, message, ...problem }) => ({
      ...problem,
      at: source,
      message: `${name}, line ${at?.line ?? 1}: ${message}`,
    }));
    throw new InputError(located);
  }
}

/** Undefined when there is no such file. */
async function readFile(written: string, { source, chart, folder }: HelmOrigin, context: SourceContext) {
  const { at } = context;
  const [, ref = "", below = ""] = /^\$([^/]+)(\/.*)$/.exec(written) ?? [];
  const lender = await context.openRef(ref);
  const path = expandEnvironment(lender ? below : written, source, context);
  if (/^\w+:\/\/|[*?[]/.test(path))
    throw inexpressible(at, `its values come from ${written}, which is not one file of a repository`);

  const revision = lender ?? folder?.revision;
  if (revision === undefined) {
    const name = repositoryPath(path, at);
    const bytes = filesIn(chart.content).get(name);
    return bytes && { name, bytes, commit: "chart", isOwn: false, isDefaults: name === "values.yaml" };
  }
  const name = repositoryPath(path.startsWith("/") ? path : posix.join(folder?.path ?? "", path), at);
  const { tree, isOwn, id = "" } = revision;
  if (tree.root.kind(name) !== "file") return undefined;
  const isDefaults = tree === folder?.revision.tree && name === posix.join(folder.path, "values.yaml");
  return { name, bytes: tree.root.bytes(name), commit: id, isOwn, isDefaults };
}

/** What Helm's `--set` flags do. With `longNumbersAsText`, an integer that a values file would spoil stays text. */
export function withParameters(
  values: JsonMap,
  parameters: readonly Parameter[],
  longNumbersAsText: boolean,
): JsonMap {
  // Helm reads a number of a values file as a float, and prints one of seven digits with an exponent.
  const limit = longNumbersAsText ? 999_999 : Number.MAX_SAFE_INTEGER;
  return parameters.reduce((base, { flag, name, value }) => {
    const typed = (text: string) => (flag === "set" ? typedValue(unescaped(text), limit) : unescaped(text));
    const items = /^\{(.*)\}$/s.exec(value)?.[1]?.split(/(?<!\\),/);
    const parsed = items ? items.map(typed) : typed(value);
    const path = parameterPath(name);
    // Helm adds no item to a list for a key whose value is empty, as in `list[3].key=`.
    const last = path.findLastIndex((step) => typeof step === "number");
    const isLost =
      value === "" &&
      last >= 0 &&
      last < path.length - 1 &&
      valueAt(base, path.slice(0, last + 1)) === undefined;
    if (isLost && flag !== "set-file")
      return mapOf(withValue(base, path.slice(0, last), valueAt(base, path.slice(0, last)) ?? []));
    return mapOf(withValue(base, path, flag === "set-file" ? value : parsed));
  }, values);
}

export function parameterPath(parameter: string): Path {
  const steps = [...parameter.matchAll(/\[(\d+)\]|(?:\\.|[^.[\\])+/g)];
  return steps.map(([key, index]) => (index === undefined ? unescaped(key) : Number(index)));
}

const unescaped = (text: string) => text.replace(/\\(.)/gs, "$1");

function typedValue(text: string, limit: number): Json {
  if (/^(?:true|false|null)$/i.test(text)) return JSON.parse(text.toLowerCase()) as Json;
  return /^(?:0|[-+]\d+|[1-9]\d*)$/.test(text) && Math.abs(Number(text)) <= limit ? Number(text) : text;
}
