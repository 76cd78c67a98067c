import { posix } from "node:path";
import { memoised } from "../base/digest.js";
import { attempt } from "../base/errors.js";
import { formatPath, isList, isMap, valueAt, type Json, type Path } from "../base/json.js";
import { byIdentity, entry } from "../base/memo.js";
import { error, type Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import type { ValueProblem } from "../base/schema/validate.js";
import { locate, nodeAt, type YamlMap, type YamlNode } from "../base/yaml/node.js";
import type { Placement, Source } from "../model/app.js";
import type { Layer } from "../model/layer.js";
import { readLayer } from "./read.js";
import { expand, variableAt, variablesOfApp, withMapVariables, type Variables } from "./variables.js";

/** The fleet's `global`, then an app's `valuesFiles` and `values` in each layer, read with its chart's schema. */
export function valueLayersOf(
  project: Project,
  placement: Placement,
  source: Source,
  problems: Problem[],
): Layer[] {
  const { cluster, name } = placement;
  const read = (node: YamlNode, prefix: Path) => report(readerFor(source)(node)(prefix), problems);

  let globals: Layer[] = [];
  let layers: Layer[] = [];
  const fromFiles = new Set<Layer>();
  for (const layer of cluster.layers) {
    const { data, node } = layer;
    if (node === undefined) continue;
    const global = source.kind === "helm" || source.dependencyKeys ? globalOf(node) : undefined;
    const shared = global && read(global, []).layer;
    if (shared) checkGlobal(shared, variablesOfApp({ cluster, name }), problems);
    if (shared) globals = shared.data.global === null ? [] : [...globals, { ...shared, forEveryChart: true }];

    const inline = inlineValuesOf(placement, source, layer);
    if (inline) report(inline, problems);
    // A null in place of the app or its values drops what earlier files said.
    if (data.apps === null || valueAt(data, ["apps", name]) === null || inline?.removes) layers = [];

    const listed = valueAt(data, ["apps", name, "valuesFiles"]);
    if (listed === null) layers = layers.filter((earlier) => !fromFiles.has(earlier));
    const files = listed ? valuesFilesOf(project, placement, layer, problems) : [];
    for (const found of files.flatMap((file) => read(file, []).layer ?? [])) {
      layers.push(found);
      fromFiles.add(found);
    }
    if (inline?.layer) layers.push(inline.layer);
  }
  return [...globals, ...layers].map((layer) =>
    withMapVariables(layer, variablesOfApp(placement), source.schema),
  );
}

interface ValuesReading {
  readonly layer?: Layer;
  /** Set for a null in place of the values. */
  readonly removes?: true;
  readonly problems: readonly Problem[];
}

/** A shared file's problems are reported for each cluster, and consolidated later. */
function report(reading: ValuesReading, problems: Problem[]): ValuesReading {
  for (const problem of reading.problems) problems.push(problem);
  return reading;
}

/** A layer's `values` for an app: written out, or a variable that stands for them or for a map around them. */
function inlineValuesOf(
  { cluster, name, selected }: Placement,
  source: Source,
  { data, node }: Layer,
): ValuesReading | undefined {
  if (node === undefined || valueAt(data, ["apps", name]) === undefined) return undefined;
  const key = ["apps", name, "values"];
  const written = nodeAt(node, key);
  if (written?.kind === "map") return readerFor(source)(written)(key);
  const variable = variableAt(node, key);
  if (variable === undefined) return written && readerFor(source)(written)(key);
  if (written === undefined && valueAt(data, key) === undefined) return undefined;

  const placeholder = `\${fleet.${variable}}`;
  const { at } = locate(node, key);
  const unset: ValueProblem[] = [];
  const values = expand<Json>(placeholder, variablesOfApp({ cluster, name }), unset, source.schema);
  if (isMap(values)) {
    const use: YamlNode = { kind: "scalar", at, text: placeholder, plain: false };
    return { layer: { kind: "file", data: values, node: use }, problems: [] };
  }
  const [{ message, remedy } = NOT_A_MAP] = unset;
  const problem = { ...error(at, `${formatPath(key)} ${message}`, remedy), clusters: [cluster.id] };
  return { problems: selected ? [problem] : [] };
}

const NOT_A_MAP = { message: "must be a map", remedy: 'Write each value as "key: value".' };

/** A layer's `global` alone, as the values that it stands for. */
const globalOf = byIdentity((layer: YamlNode): YamlMap | undefined => {
  const global = layer.kind === "map" ? layer.entries.get("global") : undefined;
  // A section whose lines are all commented out changes nothing.
  if (global === undefined || (global.value.kind === "scalar" && global.value.text === "")) return undefined;
  return { kind: "map", at: global.key.at, entries: new Map([["global", global]]) };
});

/** Helm would pass over anything but a map. A variable that is not set is reported with the other values. */
function checkGlobal({ data, node }: Layer, variables: Variables, problems: Problem[]): void {
  if (data.global === null || isMap(data.global)) return;
  const unset: ValueProblem[] = [];
  if (isMap(expand(data.global ?? null, variables, unset)) || unset.length > 0) return;
  problems.push(error(node?.at, `global ${NOT_A_MAP.message}`, NOT_A_MAP.remedy));
}

const valuesFileAt = memoised((project: Project, file: string) => {
  const problems: Problem[] = [];
  return { node: attempt(problems, () => project.valuesFile(file)), problems };
});

function valuesFilesOf(
  project: Project,
  { cluster, name, selected }: Placement,
  { data, node }: Layer,
  problems: Problem[],
): YamlNode[] {
  const key = ["apps", name, "valuesFiles"];
  const unset: ValueProblem[] = [];
  const listed = expand(valueAt(data, key) ?? [], variablesOfApp({ cluster, name }), unset);
  return (isList(listed) ? listed : []).flatMap((written, index) => {
    if (typeof written !== "string") return [];
    const file = posix.normalize(written.replaceAll("\\", "/"));
    if (posix.isAbsolute(file) || project.kind(file) !== "file") {
      const {
        message = `names ${written}, which is not a file of the project`,
        remedy = "Give its path from the project's folder.",
      } = unset.find(({ path }) => path[0] === index) ?? {};
      const at = node && locate(node, [...key, index]).at;
      // A path may hold a placeholder, and so lead nowhere on a cluster that does not run the app.
      if (selected)
        problems.push({
          ...error(at, `${formatPath([...key, index])} ${message}`, remedy),
          clusters: [cluster.id],
        });
      return [];
    }
    const document = valuesFileAt(project, file);
    problems.push(...document.problems);
    return document.node ?? [];
  });
}

/** Reads each node once for each chart, however many clusters it reaches. */
const readerFor = byIdentity((source: Source) =>
  byIdentity((node: YamlNode) => {
    const byPlace = new Map<string, ValuesReading>();
    return (prefix: Path) => entry(byPlace, prefix.join("."), () => readValues(node, source, prefix));
  }),
);

function readValues(node: YamlNode, source: Source, prefix: Path): ValuesReading {
  const schema = source.schema ?? { type: "object" };
  const { data, problems, reported } = readLayer(node, schema, { prefix, lateBound: true });
  if (isMap(data)) return { layer: { kind: "file", data, node, reported }, problems };
  if (data === null) return { removes: true, problems };
  const message = `${formatPath(prefix) || "a file of values"} ${NOT_A_MAP.message}`;
  return { problems: [error(node.at, message, NOT_A_MAP.remedy)] };
}
