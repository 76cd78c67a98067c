import { cachedData, type Cache } from "../base/cache.js";
import { decodeText } from "../base/decode.js";
import { digestOfFiles } from "../base/digest.js";
import { attempt, InputError } from "../base/errors.js";
import { isMap, valueAt, type Json, type JsonMap } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import type { Position } from "../base/problem.js";
import { readData } from "../base/yaml/read.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import type { Finding, InRender } from "../model/finding.js";
import type { ChartFiles } from "./archive.js";
import { filesIn, ifWhole, type ChartContent } from "./content.js";

export interface HelmChart {
  /** As Chart.yaml has it. */
  readonly name: string;
  readonly version: string;
  readonly content: ChartContent;
  /** Tells apart the copies of one chart whose dependencies have different versions. */
  readonly variant?: string;
  /** What was noticed about its dependencies. */
  readonly notes?: readonly Finding<InRender>[];
}

export interface PackedChart extends HelmChart {
  readonly content: Buffer;
  /** A hash of the files. The archive's own would also cover the time at which it was packed. */
  readonly digest: string;
}

/** `label` names the archive in messages. */
export function readChart(archive: Buffer, label: string, at: Position, cache: Cache): PackedChart {
  const facts = cachedFacts(cache, archive);
  if (typeof facts !== "string") return { ...facts, content: archive };
  const remedy = "Name a chart's folder, or what `helm package` wrote.";
  throw InputError.of(at, `${label} is not a Helm chart: ${facts}`, remedy);
}

/** A string says why the archive is no chart. */
export function factsOfArchive(archive: Buffer) {
  const files = ifWhole(() => filesIn(archive));
  if (files === undefined) return "it is not a whole .tgz archive";
  const { name, version } = mapOf(dataIn(files, "Chart.yaml"));
  if (typeof name !== "string") return "it has no Chart.yaml with a name";
  return { name, version: scalarText(version), digest: digestOfFiles(files) };
}

const cachedFacts = cachedData("chart facts", factsOfArchive);

/** Where Helm wants text, it takes a number too: `version: 1.2`. */
export function scalarText(value: Json | undefined): string {
  return typeof value === "number" ? String(value) : (textOf(value) ?? "");
}

/** A YAML or JSON file of the chart. Undefined when it is absent or broken, which is for Helm to report. */
export function dataIn(files: ChartFiles, path: string): Json | undefined {
  const content = files.get(path);
  return content && dataOf(content);
}

const dataOf = byIdentity((content: Buffer) => attempt([], () => readData(decodeText(content, ""), "")[0]));

/** A dependency that a chart holds. */
export interface Subchart {
  /** Within the chart, with a slash at its end. */
  readonly folder: string;
  /** The keys of the parent's values that it gets: its name, or its aliases. */
  readonly keys: readonly string[];
  readonly name: string;
  readonly version: string;
}

/** What Chart.yaml, or an older chart's requirements.yaml, lists. */
export function dependenciesOf(files: ChartFiles, folder = ""): JsonMap[] {
  return ["Chart.yaml", "requirements.yaml"].flatMap((file) =>
    listOf(valueAt(dataIn(files, folder + file), ["dependencies"])).filter(isMap),
  );
}

export function subchartsOf(files: ChartFiles, folder = ""): Subchart[] {
  const declared = dependenciesOf(files, folder);
  return [...files.keys()].flatMap((path) => {
    if (!path.startsWith(folder) || !/^charts\/[^/_.][^/]*\/Chart\.yaml$/.test(path.slice(folder.length)))
      return [];
    const metadata = mapOf(dataIn(files, path));
    const [name, version] = [scalarText(metadata.name), scalarText(metadata.version)];
    const uses = declared.filter((use) => use.name === name);
    const keys = uses.length > 0 ? uses.map((use) => textOf(use.alias) ?? name) : [name];
    return [{ folder: path.slice(0, -"Chart.yaml".length), keys, name, version }];
  });
}

/** The paths of the conditions and tags of a chart's dependencies, at any depth. */
export function switchesOf(files: ChartFiles, folder = "", above: readonly string[] = []): string[][] {
  const own = dependenciesOf(files, folder).flatMap(({ condition, tags }) => [
    ...(textOf(condition)?.split(",") ?? []).map((path) => [...above, ...path.trim().split(".")]),
    ...listOf(tags).map((tag) => ["tags", scalarText(tag)]),
  ]);
  const inner = subchartsOf(files, folder).flatMap(({ folder: below, keys }) =>
    keys.flatMap((key) => switchesOf(files, below, [...above, key])),
  );
  return [...own, ...inner];
}
