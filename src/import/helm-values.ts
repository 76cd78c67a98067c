// A Helm source's value files, inline values and parameters: as Argo CD gives them to Helm, and as one map.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { decodeText } from "../base/decode.js";
import { InputError, problemsIn } from "../base/errors.js";
import { writeFiles } from "../base/files.js";
import { isMap, own, withValue, type Json, type JsonMap, type Path } from "../base/json.js";
import type { Position } from "../base/problem.js";
import { toJson } from "../base/yaml/node.js";
import { parseDocuments } from "../base/yaml/parse.js";
import { mergeKeepingNulls } from "../config/merge.js";
import type { HelmChart } from "../helm/chart.js";
import { filesIn } from "../helm/content.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import type { RepositoryPath } from "./checkout.js";
import { inexpressible, type SourceContext } from "./source.js";

export interface HelmOrigin {
  /** As the Application has it. */
  readonly source: JsonMap;
  readonly chart: HelmChart;
  /** Absent for a chart from a repository or a registry. */
  readonly place?: RepositoryPath;
}

interface ValueFile {
  readonly name: string;
  readonly bytes: Buffer;
}

export interface HelmInput {
  readonly files: readonly ValueFile[];
  readonly parameters: readonly Parameter[];
}

/** Helm refuses a parameter with a higher one. */
const HIGHEST_INDEX = 65_536;

export async function readInput(origin: HelmOrigin, context: SourceContext): Promise<HelmInput> {
  const { application, at } = context;
  const helm = mapOf(origin.source.helm);
  const substituted = (text: string) => substitute(text, origin.source, context);
  const read = (path: Json | undefined) => readValueFile(substituted(textOf(path) ?? ""), origin, context);
  const missing = (path: Json | undefined) =>
    InputError.of(
      at,
      `its file ${textOf(path) ?? ""} does not exist`,
      "Check out the revision that the cluster runs.",
    );

  const files: ValueFile[] = [];
  for (const path of listOf(helm.valueFiles)) {
    const file = await read(path);
    if (file) files.push(file);
    else if (!helm.ignoreMissingValueFiles) throw missing(path);
  }
  const inline = isMap(helm.valuesObject) ? JSON.stringify(helm.valuesObject) : textOf(helm.values);
  if (inline) files.push({ name: `the values of ${application}`, bytes: Buffer.from(inline) });

  const parameters: Parameter[] = listOf(helm.parameters)
    .map(mapOf)
    .map(({ name, value = "", forceString }) => ({
      flag: forceString ? "set-string" : "set",
      name: textOf(name) ?? "",
      value: substituted(textOf(value) ?? JSON.stringify(value)),
    }));
  for (const { name, path } of listOf(helm.fileParameters).map(mapOf)) {
    const file = await read(path);
    if (!file) throw missing(path);
    parameters.push({ flag: "set-file", name: textOf(name) ?? "", value: file.bytes.toString() });
  }
  for (const { name } of parameters) {
    const path = pathOf(name);
    if (typeof path[0] !== "string" || path.some((step) => typeof step === "number" && step > HIGHEST_INDEX))
      throw InputError.of(at, `Helm cannot set its parameter "${name}"`, "Correct the Application.");
  }
  return { files, parameters };
}

/** The flags that Argo CD gives Helm. The files that they name are written to `folder`. */
export function flagsFor({ files, parameters }: HelmInput, folder: string): string[] {
  const saved = (name: string, bytes: Buffer) => {
    writeFiles(folder, [[name, bytes]]);
    return join(folder, name);
  };
  // Argo CD keeps a comma from splitting a value, except in a list.
  const escaped = (value: string) => (/^\{.*\}$/s.test(value) ? value : value.replace(/(?<!\\),/g, "\\,"));
  return [
    ...files.map(({ bytes }, index) => `--values=${saved(`values-${index}`, bytes)}`),
    ...parameters.map(({ flag, name, value }, index) => {
      const argument = flag === "set-file" ? saved(`file-${index}`, Buffer.from(value)) : escaped(value);
      return `--${flag}=${name}=${argument}`;
    }),
  ];
}

export function valuesOf({ files, parameters }: HelmInput, chart: HelmChart, { at }: SourceContext): JsonMap {
  // The chart's own defaults, listed first, add nothing.
  const startsWithDefaults = files[0] && filesIn(chart.content).get("values.yaml")?.equals(files[0].bytes);
  const layers = files.slice(startsWithDefaults ? 1 : 0).flatMap((file) => documentsIn(file, at));
  return withParameters(layers.reduce(mergeKeepingNulls, {}), parameters);
}

/** Inline values have no file, and one at another commit cannot be opened, so a mistake is reported at the source. */
function documentsIn({ name, bytes }: ValueFile, source: Position): JsonMap[] {
  try {
    const documents = [...parseDocuments(decodeText(bytes, name), name, { repeatedKeys: [] })];
    return documents.map((node) => mapOf(toJson(node)));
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
async function readValueFile(
  written: string,
  { source, chart, place }: HelmOrigin,
  context: SourceContext,
): Promise<ValueFile | undefined> {
  const { checkout, sources, at } = context;
  if (/^\w+:\/\/|[*?[]/.test(written))
    throw inexpressible(at, `its values come from ${written}, which is not one file of a repository`);
  const [, ref, inner = written] = /^\$([^/]+)\/(.*)$/.exec(written) ?? [];
  if (ref === undefined && place === undefined) {
    const bytes = filesIn(chart.content).get(posix.normalize(inner).replace(/^\//, ""));
    return bytes && { name: inner, bytes };
  }
  const holder = ref === undefined ? source : sources.find((one) => one.ref === ref);
  if (holder === undefined)
    throw InputError.of(at, `no source has the ref ${ref ?? ""}`, "Correct the Application.");
  const path = ref === undefined && !inner.startsWith("/") ? posix.join(place?.path ?? "", inner) : inner;
  const found = await checkout.place(
    textOf(holder.repoURL) ?? "",
    textOf(holder.targetRevision) || "HEAD",
    path,
    at,
    ref === undefined ? context.running : undefined,
  );
  // A file that the commit lacks may be one that is allowed to be missing, so all of the commit is opened.
  const whole = found.commit ? { ...found, commit: { ...found.commit, path: "." } } : found;
  return checkout.open(whole, at, (root) => {
    const file = join(root, found.path);
    return existsSync(file) && statSync(file).isFile()
      ? { name: found.path, bytes: readFileSync(file) }
      : undefined;
  });
}

/** Argo CD replaces `$NAME` with its build environment, and any other name with nothing. `$$` is a dollar. */
function substitute(
  text: string,
  source: JsonMap,
  { application, namespace, sources, at }: SourceContext,
): string {
  const known = {
    $: "$",
    ARGOCD_APP_NAME: application,
    ARGOCD_APP_NAMESPACE: namespace,
    ARGOCD_APP_SOURCE_PATH: textOf(source.path) ?? "",
    ARGOCD_APP_SOURCE_REPO_URL: textOf(source.repoURL) ?? "",
    ARGOCD_APP_SOURCE_TARGET_REVISION: textOf(source.targetRevision) ?? "",
  };
  return text.replace(
    /\$(?:\{(\w+)\}|(\$|\d|\w+))/g,
    (whole: string, braced: string | undefined, bare: string | undefined, offset: number) => {
      const name = braced ?? bare ?? "";
      const mayBeRef = sources.length > 1 || sources.some(({ ref }) => ref === name);
      if (mayBeRef && offset === 0 && text.startsWith(`${whole}/`) && !own(known, name)) return whole;
      if (own(known, name) === undefined && /^(?:ARGOCD_APP_|KUBE_)/.test(name))
        throw inexpressible(at, `it uses ${whole}, which only Argo CD knows as it renders`);
      return own(known, name) ?? "";
    },
  );
}

interface Parameter {
  readonly flag: "set" | "set-string" | "set-file";
  readonly name: string;
  readonly value: string;
}

/** What Helm's `--set` flags do. It applies them by kind, whatever their order. */
function withParameters(values: JsonMap, parameters: readonly Parameter[]): JsonMap {
  const ordered = ["set", "set-string", "set-file"].flatMap((kind) =>
    parameters.filter(({ flag }) => flag === kind),
  );
  return ordered.reduce((base, { flag, name, value }) => {
    const typed = (text: string) => (flag === "set" ? typedValue(unescaped(text)) : unescaped(text));
    const items = /^\{(.*)\}$/s.exec(value)?.[1]?.split(/(?<!\\),/);
    const parsed = items ? items.map(typed) : typed(value);
    return mapOf(withValue(base, pathOf(name), flag === "set-file" ? value : parsed));
  }, values);
}

function pathOf(parameter: string): Path {
  const steps = [...parameter.matchAll(/\[(\d+)\]|(?:\\.|[^.[\\])+/g)];
  return steps.map(([key, index]) => (index === undefined ? unescaped(key) : Number(index)));
}

const unescaped = (text: string) => text.replace(/\\(.)/gs, "$1");

function typedValue(text: string): Json {
  if (/^(?:true|false|null)$/i.test(text)) return JSON.parse(text.toLowerCase()) as Json;
  return /^(?:0|[-+]\d+|[1-9]\d*)$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : text;
}
